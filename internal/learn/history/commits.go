package history

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentschool/internal/code/source"
	"agentschool/internal/host/repo"
	"agentschool/model"
	"agentschool/scoring"
)

// Commits finds the commits that conversations led to. It compares the lines that each wrote, since a transcript does not name a
// commit that the user made, and a rebase changes one that it does name.
type Commits struct {
	project repo.Project
	// withTests holds the recent commits that change both code and tests, oldest first.
	withTests []commit
}

type commit struct {
	hash string
	at   time.Time
	code []string
}

const (
	deepestCommit = 5000
	// mostCompared bounds the commits that are compared with one conversation.
	mostCompared = 40
	// leastShare is the part of a commit's new lines of code that the conversation must have written.
	leastShare = 0.6
)

// ReadCommits reads the names of the files in a project's recent commits.
func ReadCommits(ctx context.Context, p repo.Project) (*Commits, error) {
	out, err := p.Git(ctx, "log", "--no-merges", "--no-show-signature", "--no-renames", "--name-only", "--format=%x00%H %at",
		"--max-count="+strconv.Itoa(deepestCommit), "--ignore-missing", "HEAD", "--")
	all := &Commits{project: p}
	for _, entry := range slices.Backward(strings.Split(string(out), "\x00")[1:]) {
		lines := strings.Split(entry, "\n")
		hash, date, _ := strings.Cut(lines[0], " ")
		seconds, _ := strconv.ParseInt(date, 10, 64) // a commit with no date is older than any conversation
		tested := slices.ContainsFunc(lines[1:], func(name string) bool { return scoring.IsTest(name) || strings.HasSuffix(name, ".rs") })
		code := slices.DeleteFunc(lines[1:], func(name string) bool { return !source.Is(name) || scoring.IsTest(name) })
		if tested && len(code) > 0 {
			all.withTests = append(all.withTests, commit{hash, time.Unix(seconds, 0), code})
		}
	}
	return all, err
}

// LedTo returns the commits with tests whose code a conversation wrote, each with the requests that it answered.
func (all *Commits) LedTo(ctx context.Context, c *Conversation) (found []model.HistoryCommit, err error) {
	compared := 0
	for _, candidate := range all.withTests {
		// A commit's time is in whole seconds, and may come from another machine's clock.
		turns := c.turns
		if after := slices.IndexFunc(turns, func(t *turn) bool { return t.At.After(candidate.at.Add(time.Minute)) }); after >= 0 {
			turns = turns[:after]
		}
		edited := slices.DeleteFunc(slices.Clone(candidate.code), func(name string) bool {
			return !slices.ContainsFunc(turns, func(t *turn) bool { return t.written[name] != nil })
		})
		if 2*len(edited) < len(candidate.code) {
			continue
		}
		if compared++; compared > mostCompared {
			break
		}
		added, err := all.added(ctx, candidate)
		if err != nil {
			return nil, err
		}
		if share, authors := wrote(turns, added); share >= leastShare {
			found = append(found, model.HistoryCommit{Hash: candidate.hash, Statement: statement(turns, authors), Share: share})
		}
	}
	return slices.DeleteFunc(found, func(c model.HistoryCommit) bool { return c.Statement == "" }), nil
}

// added returns the hashes of the lines of code that a commit adds, by file.
func (all *Commits) added(ctx context.Context, c commit) (map[string]map[uint32]bool, error) {
	args := []string{"--literal-pathspecs", "diff-tree", "-r", "-p", "--unified=0", "--no-renames", "--no-prefix", c.hash, "--"}
	out, err := all.project.Git(ctx, append(args, c.code...)...)
	added := map[string]map[uint32]bool{}
	for _, file := range strings.Split(string(out), "\ndiff --git ")[1:] {
		_, file, _ = strings.Cut(file, "\n+++ ")
		name, diff, _ := strings.Cut(file, "\n")
		added[strings.TrimSpace(name)] = lineHashes(addedLines(diff))
	}
	return added, err
}

// wrote returns the part of the added lines that the turns wrote, and which turns were the last to write any of them.
func wrote(turns []*turn, added map[string]map[uint32]bool) (share float64, authors []int) {
	var total, written float64
	for name, hashes := range added {
		for hash := range hashes {
			total++
			for i, t := range slices.Backward(turns) {
				if t.written[name][hash] {
					written, authors = written+1, append(authors, i)
					break
				}
			}
		}
	}
	return written / max(total, 1), slices.Compact(slices.Sorted(slices.Values(authors)))
}

// statement joins the requests of the turns that wrote the code. A brief one, such as "yes, do that", refers to what came
// before, so the requests since the agent's previous edit come with it.
func statement(turns []*turn, authors []int) string {
	const briefWords, mostEarlier = 12, 3
	var requests []string
	next := 0
	for _, i := range authors {
		first := i
		for first > max(next, i-mostEarlier) && len(strings.Fields(turns[first].Request)) < briefWords && len(turns[first-1].Edits) == 0 {
			first--
		}
		for _, t := range turns[first : i+1] {
			if !strings.HasPrefix(t.Request, "/") || strings.Contains(t.Request, " ") {
				requests = append(requests, t.Request)
			}
		}
		next = i + 1
	}
	return strings.Join(requests, "\n\n")
}
