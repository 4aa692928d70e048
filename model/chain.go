package model

// Chain is a plan and its records as they are stored, each checked against its hashes.
type Chain struct {
	Plan Plan
	// Altered is set if the stored plan or its task is gone, or is not what was hashed.
	Altered bool
	Links   []Link
}

// Link is a record in its plan's chain.
type Link struct {
	Record
	// Content is the hash of its output, and Hash that of the record and of all before it.
	Content, Hash string
	// Broken is set if Hash does not follow from the record and the link before it.
	Broken bool
	// Altered is set if the output is gone, or is not what was hashed.
	Altered bool
	// Pruned is set if the output has lost its long texts. It is then held to the hash taken at that time, and not to Content.
	Pruned bool
}

// Pruned stands in a record for a prompt, a reply or a part of a brief that was pruned.
const Pruned = "[pruned]"
