package words

import (
	"fmt"
	"strings"

	"agentschool/model"
)

// HistoryFound counts the transcripts that an import would read.
type HistoryFound struct {
	// Path is what the user named, if anything, and Places is where the search looked.
	Path        string   `json:"path,omitempty"`
	Places      []string `json:"places"`
	Transcripts int      `json:"transcripts"`
	// Moved is set if they name a folder that is not on this machine.
	Moved bool `json:"moved"`
	// Others counts the transcripts of other projects, and Skipped the files that are unreadable or no transcripts.
	Others  int `json:"others"`
	Skipped int `json:"skipped"`
}

func (f HistoryFound) leftOut() (text string) {
	if f.Others > 0 {
		text += fmt.Sprintf("\nLeft out: %s from other folders.", Count(f.Others, "transcript"))
	}
	if f.Skipped > 0 {
		text += fmt.Sprintf("\nLeft out: %s with no readable Claude Code or Codex conversation.", Count(f.Skipped, "file"))
	}
	return text
}

// None says that nothing was found, and what to try.
func (f HistoryFound) None() string {
	return fmt.Sprintf("no Claude Code or Codex transcript of this project is in %s; go to the project that they are about, or give the path of its transcripts%s",
		strings.Join(f.Places, ", "), f.leftOut())
}

// String says what an import would do. Show it before asking.
func (f HistoryFound) String() string {
	whose := "of this project"
	if f.Moved {
		whose = "made in a folder that is not on this machine, which will be filed under this project"
	}
	return fmt.Sprintf("Found %s %s.%s\nAn import stores your requests, the agent's last replies, its test runs, the names of edited files and the cost,\n"+
		"with secrets removed. It changes no transcript, and sends nothing anywhere.", Count(f.Transcripts, "transcript"), whose, f.leftOut())
}

// HistoryImported is the result of an import. The counts after Updated are of the added episodes.
type HistoryImported struct {
	Transcripts int `json:"transcripts"`
	Added       int `json:"added"`
	// Updated counts stored episodes that have gone on since they were imported.
	Updated     int `json:"updated"`
	Corrections int `json:"corrections"`
	Edits       int `json:"edits"`
	TestsPassed int `json:"tests_passed"`
	TestsFailed int `json:"tests_failed"`
	model.Usage
	UnreadableLines int                   `json:"unreadable_lines"`
	Offers          []model.HistoryCommit `json:"offers"`
}

// Count adds one transcript.
func (h *HistoryImported) Count(added []model.HistoryEpisode, updated, unreadable int) {
	h.Transcripts, h.Added, h.Updated, h.UnreadableLines = h.Transcripts+1, h.Added+len(added), h.Updated+updated, h.UnreadableLines+unreadable
	for _, e := range added {
		h.Usage, h.Edits = h.Add(e.Usage), h.Edits+len(e.Edits)
		h.TestsPassed, h.TestsFailed = h.TestsPassed+testRuns(e, "passed"), h.TestsFailed+testRuns(e, "failed")
		if e.Correction {
			h.Corrections++
		}
	}
}

func testRuns(e model.HistoryEpisode, result string) (n int) {
	for _, run := range e.Tests {
		if run.Result == result {
			n++
		}
	}
	return n
}

func (h HistoryImported) String() string {
	text := fmt.Sprintf("Read %s: %s added, %d updated.", Count(h.Transcripts, "transcript"), Count(h.Added, "episode"), h.Updated)
	if h.Added > 0 {
		text += fmt.Sprintf("\nThe new ones hold %s, %s, and %d failed and %d passing test runs.",
			Count(h.Corrections, "correction"), Count(h.Edits, "file edit"), h.TestsFailed, h.TestsPassed)
	}
	if h.CostUSD != nil {
		text += fmt.Sprintf("\nThose that state a cost came to $%.2f.", *h.CostUSD)
	}
	if h.UnreadableLines > 0 {
		text += fmt.Sprintf("\nSkipped %s that could not be read.", Count(h.UnreadableLines, "line"))
	}
	return text
}

// HistoryOffers lists the first few commits that could become tasks.
func HistoryOffers(offers []model.HistoryCommit) string {
	const most = 10
	lines := []string{fmt.Sprintf("Your conversations led to %s with tests:", Count(len(offers), "commit"))}
	for _, offer := range offers[:min(len(offers), most)] {
		lines = append(lines, fmt.Sprintf("  %.10s  %.66s", offer.Hash, strings.Join(strings.Fields(offer.Statement), " ")))
	}
	if len(offers) > most {
		lines = append(lines, fmt.Sprintf("  and %d more", len(offers)-most))
	}
	return strings.Join(lines, "\n")
}

// HistoryOfferQuestion asks whether to accept the offers.
const HistoryOfferQuestion = "Make tasks of them, in your own words? This runs their tests in the sandbox."

// HistoryEpisode describes an imported episode in a few lines.
func HistoryEpisode(e model.HistoryEpisode) string {
	lines := []string{fmt.Sprintf("Request: %.400s", strings.Join(strings.Fields(e.Request), " "))}
	if e.Correction {
		lines = append(lines, fmt.Sprintf("This corrects: %.200s", strings.Join(strings.Fields(e.Before), " ")))
	}
	if len(e.Edits) > 0 {
		lines = append(lines, fmt.Sprintf("Edited: %.400s", strings.Join(e.Edits, ", ")))
	}
	if n := len(e.Tests); n > 0 {
		lines = append(lines, fmt.Sprintf("Test runs: %d failed, %d passed; the last, `%s`: %s",
			testRuns(e, "failed"), testRuns(e, "passed"), e.Tests[n-1].Command, e.Tests[n-1].Result))
	}
	return strings.Join(lines, "\n")
}
