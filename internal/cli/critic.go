package cli

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentschool/internal/agent/audit"
	"agentschool/internal/app"
	"agentschool/internal/app/core"
	"agentschool/internal/app/exams"
	"agentschool/internal/report/words"
	"agentschool/model"
)

func (c *cli) critic() *cobra.Command {
	return group("critic", "Find out whether a critic can tell bugs from correct work", c.criticAudit(), c.criticRecord())
}

func (c *cli) criticAudit() *cobra.Command {
	var req exams.AuditRequest
	cmd := &cobra.Command{
		Use: "audit", Short: "Show critics correct work and known bugs, and count what they catch", Args: exactArgs(),
		Long: "Show each critic correct solutions and ones with known bugs, with the hidden tests withheld.\n" +
			"A model critic counts toward auto only once it has done better than chance here.\n" +
			"Reviews are stored as they arrive, so an audit that is resumed or widened repeats none.",
		RunE: c.open(func(ctx context.Context, a *app.App, _ []string) error {
			records, err := a.AuditCritics(ctx, req, c.auditProgress())
			if len(records) == 0 {
				return err
			}
			c.out.notes(records[0].LeftOut)
			c.criticRecords(records)
			if err != nil {
				return err
			}
			return exams.CheckAudit(records)
		}),
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&req.Critics, "critic", nil, "a `CRITIC`: prober, a name or PROVIDER/MODEL; may be repeated (default: critics in the config)")
	flags.StringVar(&req.Course, "course", "", "the `COURSE` whose tasks are used (default: starter)")
	flags.StringVar(&req.Answers, "answers", "", "a `FILE` of answers as for grade, each with correct and perhaps group")
	flags.StringVar(&req.Lens, "lens", "", "review through this `LENS` (default: each task's own)")
	flags.Var(count{&req.Limit}, "limit", "how many cases (default: 40, or all of --answers)")
	flags.IntVar(&req.Seed, "seed", 0, "a number `N` that picks the sample")
	jobsFlag(cmd, &req.Jobs)
	return cmd
}

func (c *cli) auditProgress() func(core.Progress) {
	const every = 3 * time.Second
	began, last := time.Now(), time.Time{}
	return func(p core.Progress) {
		if time.Since(last) >= every {
			last = time.Now()
			c.out.note("%s: %d of %d cases, %s", p.Stage, p.Done, p.Total, time.Since(began).Round(time.Second))
		}
	}
}

func (c *cli) criticRecord() *cobra.Command {
	return &cobra.Command{
		Use: "record", Short: "Show how critics did in audits, and in attempts that hidden tests checked", Args: exactArgs(),
		RunE: c.open(func(ctx context.Context, a *app.App, _ []string) error {
			records, err := a.CriticRecords(ctx)
			if err == nil && len(records) == 0 {
				c.out.note("No review has been checked yet. Try `school critic audit`, or `school run --course starter`.")
			}
			c.criticRecords(records)
			return err
		}),
	}
}

func (c *cli) criticRecords(records []audit.Record) {
	gap := ""
	for _, r := range records {
		lines := r.Lines()
		c.out.result(r, "%s%s\n%s", gap, lines[0], indent(strings.Join(lines[1:], "\n")))
		gap = "\n"
	}
}

func (c *cli) verdicts() *cobra.Command {
	var f model.VerdictFilter
	cmd := &cobra.Command{
		Use: "verdicts", Short: "List reviews and the inspector's flags, with the reasons for each decision, newest first", Args: exactArgs(),
		Long: "List the attempts that were reviewed or flagged. One review must match all of --critic, --lens, --verdict and --evidence.\n" +
			"`school show ATTEMPT` has the findings, and `school critic record` how each critic's verdicts held up.",
		RunE: c.open(func(ctx context.Context, a *app.App, _ []string) error {
			const page = 500
			for left := f.Limit; ; {
				if f.Limit = page; left > 0 {
					f.Limit = min(left, page)
				}
				found, err := a.Verdicts(ctx, f)
				if err == nil && len(found) == 0 && f.Before == 0 {
					c.out.note("No verdict found. Leave out a filter, or have some work reviewed: `school run --course starter --limit 3`.")
				}
				for _, j := range found {
					c.out.result(j, "#%-4d %-8s  %s by %s\n%s", j.ID, j.Outcome, j.TaskInfo.ID, j.Student, indent(describeJudged(j)))
					f.Before = j.ID
				}
				if left -= len(found); err != nil || c.out.err != nil || len(found) < f.Limit || left == 0 {
					return err
				}
			}
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&f.Student, "student", "", "only this `STUDENT`'s work")
	flags.StringVar(&f.Critic, "critic", "", "only what this `CRITIC` reviewed")
	flags.StringVar(&f.Lens, "lens", "", "only what was reviewed through this `LENS`")
	flags.StringVar((*string)(&f.Verdict), "verdict", "", "only this `VERDICT`: pass, fail or abstain")
	flags.StringVar((*string)(&f.Evidence), "evidence", "", "the `EVIDENCE` of a review's strongest finding: proven, reproduced, quoted or discarded")
	flags.BoolVar(&f.Flagged, "flagged", false, "only what the inspector flagged")
	flags.Var(count{&f.Limit}, "limit", "at most this many")
	return cmd
}

func describeJudged(j model.Judged) string {
	var lines []string
	for _, r := range j.Reviews {
		line := r.Critic + ": " + string(r.Verdict)
		if r.Lens != "" {
			line += ", lens " + r.Lens
		}
		if r.Evidence != "" {
			line += ", evidence " + string(r.Evidence)
		}
		lines = append(lines, line)
	}
	for _, flag := range j.Flags {
		lines = append(lines, "flagged "+flag)
	}
	gate := strings.TrimSuffix(words.Gate(j.Gate)+": "+strings.Join(j.Reasons, "; "), ": ")
	return strings.Join(append(lines, gate), "\n")
}
