package repair

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"agentschool/assets"
	"agentschool/internal/agent/llm"
	"agentschool/internal/code/autofix"
	"agentschool/internal/code/source"
	"agentschool/model"
	"agentschool/scoring"
)

// Student is a model that is asked for many short candidates.
type Student struct {
	Model llm.Sampler
	// Frame puts the rules and invariants around a prompt.
	Frame func(prompt string) (string, error)
	// Test is where the first failing test is, if that is known.
	Test *model.Suspect
	// Try counts from 1. Each try asks afresh, about the places that the earlier tries did not reach.
	Try int
	// Samples is how many candidates each prompt gets. Zero means the default.
	Samples int
}

// Costs are in written tokens. A small model reads about twice as fast as it writes several candidates at once.
const (
	tryBudget     = 3500
	bytesPerToken = 3
	usualSamples  = 4 // a processor writes eight no faster than four twice over, and the first four may be enough
	windowLines   = 22
	fillTokens    = 28
)

// round is one prompt, and how to turn each reply to it into candidates.
type round struct {
	tactic  model.Tactic
	place   string
	request llm.Request
	read    func(reply llm.Reply, from *Result) []candidate
	cost    int
	chance  float64
}

// Sample asks a model for candidates, a few about each likely place, until one passes or the try's budget is spent. If none
// passes it returns the one that came closest.
func Sample(ctx context.Context, p Problem, s Student) (Result, error) {
	s.Samples = cmp.Or(s.Samples, usualSamples)
	c := newChecker(p, nil, p.Task.Checks.All.Targets)
	rounds, err := c.rounds(s, s.Model.Traits(ctx).Fills)
	var usage model.Usage
	last := Result{Tactic: model.Candidates}
	for _, r := range roundsOfTry(rounds, s.Try) {
		if err != nil || last.Passed {
			break
		}
		var batch []candidate
		var spent model.Usage
		spent, err = s.Model.Sample(ctx, r.request, s.Samples, func(reply llm.Reply) bool {
			last = Result{Tactic: r.tactic, Summary: "Changed " + r.place + ".", Prompt: promptOf(r.request), Reply: reply.Text}
			batch = append(batch, c.allFresh(r.read(reply, new(last)))...)
			return true
		})
		if usage = usage.Add(spent); err != nil {
			break
		}
		p.Say("Asked for %d versions of %s, which gave %d new candidates.", s.Samples, r.place, len(batch))
		var found Result
		if found, err = c.try(ctx, batch); found.Passed {
			last = found
		}
	}
	if !last.Passed && c.best != nil {
		last = c.result(*c.best, false)
	}
	last.Usage = usage
	return last, err
}

func (c *checker) allFresh(all []candidate) (fresh []candidate) {
	for _, x := range all {
		if x, ok := c.fresh(x); ok {
			fresh = append(fresh, x)
		}
	}
	return fresh
}

// try screens and grades a batch. A candidate that only lacks an import is given it, since the model was shown none.
func (c *checker) try(ctx context.Context, batch []candidate) (Result, error) {
	const mostImported = 3
	results, err := c.screen(ctx, batch)
	if err != nil {
		return Result{}, err
	}
	var imported []candidate
	for i, x := range batch {
		if len(imported) < mostImported && lacksName(results[i]) {
			files, _ := autofix.Apply("go-imports", c.Start, c.files(x))
			files, _ = autofix.Apply("python-imports", c.Start, files)
			if text := string(files[x.path].Data); text != string(c.files(x)[x.path].Data) {
				imported = append(imported, c.allFresh([]candidate{{x.path, 0, len(c.text(x.path)), text, x.from, 0}})...)
			}
		}
	}
	more, err := c.screen(ctx, imported)
	if err != nil {
		return Result{}, err
	}
	return c.choose(ctx, slices.Concat(batch, imported), slices.Concat(results, more))
}

func lacksName(r scoring.Screened) bool {
	return strings.HasPrefix(r.Output, "undefined: ") || strings.Contains(r.Output, "NameError")
}

func promptOf(r llm.Request) string {
	if r.Fill != nil {
		return r.Fill.Prefix + "[fill in here]" + r.Fill.Suffix
	}
	return r.Messages[0].Text
}

// roundsOfTry orders the rounds by chance for their cost, and returns those that fall to one try. A round may be repeated at
// a higher temperature, with less chance each time.
func roundsOfTry(rounds []round, try int) (own []round) {
	const repeatChance, hotter, hottest = 0.6, 0.1, 1.2
	for spent := 0; len(rounds) > 0 && spent < try*tryBudget; {
		best := &rounds[0]
		for i, r := range rounds {
			if r.chance/float64(r.cost) > best.chance/float64(best.cost) {
				best = &rounds[i]
			}
		}
		if spent >= (try-1)*tryBudget {
			own = append(own, *best)
		}
		spent += best.cost
		best.chance *= repeatChance
		best.request.Temperature = new(min(*best.request.Temperature+hotter, hottest))
	}
	return own
}

func (c *checker) rounds(s Student, fills bool) (rounds []round, err error) {
	const mostSuspects = 5
	for rank, suspect := range c.Suspects[:min(len(c.Suspects), mostSuspects)] {
		f := newFile(suspect.Path, c.text(suspect.Path))
		for _, w := range windows(f, suspect, rank, windowLines) {
			for _, line := range slices.Concat([]int{0}, c.crashedIn(w)) {
				r, err := c.rewriteRound(s, w, line)
				if err != nil {
					return nil, err
				}
				rounds = append(rounds, r)
			}
		}
		if fills && suspect.Function {
			rounds = append(rounds, c.fillRounds(f, suspect, rank, s.Samples)...)
		}
	}
	return rounds, nil
}

// crashedIn returns the lines of a window at which the failing test crashed.
func (c *checker) crashedIn(w window) []int {
	return slices.DeleteFunc(slices.Clone(w.lines), func(n int) bool {
		return !strings.Contains(c.failure(), fmt.Sprintf("%s:%d: ", path.Base(w.Path), n))
	})
}

// rewriteRound asks for a window again, with its fault fixed. If line is not zero, it asks only for that line: a weak model
// can often mend a line that it would not have picked out.
func (c *checker) rewriteRound(s Student, w window, line int) (round, error) {
	statement, hint, _ := strings.Cut(c.Task.Statement, model.HintMark) // a weak model heeds what it reads last
	data := struct {
		Statement, Hint, Language, Name, About, Code, Line, Test, Failure string
		Whole                                                             bool
	}{
		Statement: clip(statement, 1500), Hint: clip(hint, 1500), Language: fenceTag(w.Path), Name: cmp.Or(w.Name, w.Path), Code: w.text(), Whole: w.whole,
		About: about(w), Test: c.testText(s.Test), Failure: c.failure(), Line: strings.TrimSpace(w.file.lines[line]),
	}
	prompt, err := assets.Prompt("candidates", data)
	if err == nil {
		prompt, err = s.Frame(prompt)
	}
	expected := len(data.Code)/bytesPerToken + 30
	most := expected*5/4 + 40
	place := fmt.Sprintf("%s in %s", data.Name, w.Path)
	switch {
	case line > 0:
		place, expected, most = fmt.Sprintf("%s:%d", w.Path, line), 30, 70
	case len(w.lines) <= 3: // a stub, whose body is still to be written
		expected, most = 120, 350
	}
	return round{
		tactic: model.Candidates, place: place, chance: w.chance,
		cost: len(prompt)/bytesPerToken/2 + s.Samples*expected,
		// The stop ends the explanation that would follow the code.
		request: llm.Request{Messages: []llm.Message{{Role: "user", Text: prompt}}, MaxTokens: most, Temperature: new(0.8), Stop: []string{"```\n\n"}},
		read: func(reply llm.Reply, from *Result) []candidate {
			code := firstBlock(reply.Text)
			return append(w.candidates(code, reply.Truncated, from), w.candidatesAt(line, code, reply.Truncated, from)...)
		},
	}, err
}

// fillRounds hides each likely line in turn. Not seeing the faulty line keeps a weak model from copying it.
func (c *checker) fillRounds(f *file, s model.Suspect, rank, samples int) (rounds []round) {
	// A fill can change only one place, and knows less of the failure.
	const mostLines, above, below, share = 8, 30, 12, 0.5
	code, chances := f.codeLines(s.Span), lineChances(s, rank)
	for _, line := range likeliest(chances) {
		i := slices.Index(code, line)
		if i < 1 || len(rounds) == mostLines {
			continue
		}
		comment := source.LineComment(s.Path)
		prefix := comment + " " + strings.ReplaceAll(c.failure(), "\n", "\n"+comment+" ") + "\n" + f.join(slices.Concat(code[:1], code[max(i-above, 1):i]))
		suffix := "\n" + f.join(code[i+1:min(i+1+below, len(code))])
		rounds = append(rounds, round{
			tactic: model.Infill, place: fmt.Sprintf("%s:%d", s.Path, line), chance: share * chances[line],
			cost:    (len(prefix)/2+len(suffix))/bytesPerToken/2 + samples*fillTokens,
			request: llm.Request{Fill: &llm.Fill{Prefix: prefix, Suffix: suffix}, MaxTokens: fillTokens, Temperature: new(0.9)},
			read: func(reply llm.Reply, from *Result) (found []candidate) {
				lines := strings.Split(strings.TrimRight(reply.Text, " \t\r\n"), "\n")
				if reply.Truncated {
					lines = lines[:len(lines)-1]
				}
				// A model rarely stops where the hidden line did, so each length is tried, in place of the line and before it.
				for n := range lines {
					text := strings.Join(lines[:n+1], f.newline(line)) + f.newline(line)
					found = append(found,
						candidate{s.Path, f.starts[line], f.starts[line+1], text, from, 0}, candidate{s.Path, f.starts[line], f.starts[line], text, from, 0})
				}
				return found
			},
		})
	}
	return rounds
}
