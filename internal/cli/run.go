package cli

import (
	"context"

	"github.com/spf13/cobra"

	"agentschool/internal/app"
)

func (c *cli) run() *cobra.Command {
	var run app.CourseRun
	cmd := &cobra.Command{
		Use:   "run --course COURSE",
		Short: "Have a student attempt tasks, reviewed and graded",
		Long: "Have a student attempt a course's practice split, the tasks that it has attempted least first.\n" +
			"After an interruption, the same command goes on where it stopped.",
		Example: "  school run --course starter --limit 3\n  school run --course starter --task wrap --student ollama/qwen2.5-coder:3b",
		Args:    named(),
		RunE: c.open(func(ctx context.Context, a *app.App, _ []string) error {
			w := newWatcher(c.out)
			return w.finish(a.RunCourse(ctx, run, w.asTheyEnd))
		}),
	}
	required(cmd, &run.Course, "course", "the course to take tasks from")
	flags := cmd.Flags()
	flags.StringVar((*string)(&run.Split), "split", "", "practice, quiz or exam (default: practice)")
	flags.StringArrayVar(&run.Tasks, "task", nil, "attempt this task; may be repeated")
	flags.Var(count{&run.Limit}, "limit", "attempt at most this many tasks")
	flags.Var(count{&run.Tries}, "tries", "tries for each task (default: tries in the config, or 3)")
	flags.StringVar(&run.Student, "student", "", "a student's name, or PROVIDER/MODEL")
	flags.StringArrayVar(&run.Critics, "critic", nil, "a critic to join prober: a name or PROVIDER/MODEL; may be repeated")
	flags.BoolVar(&run.NoReview, "no-review", false, "grade without any review")
	jobsFlag(cmd, &run.Jobs)
	return cmd
}

func (c *cli) grade() *cobra.Command {
	var run app.GradeRun
	cmd := &cobra.Command{
		Use:   "grade --course COURSE ANSWERS.jsonl",
		Short: "Grade answers that were made elsewhere",
		Long: "Grade a file with one JSON object to a line: task_id, optionally model, and one of\n" +
			"completion, solution, patch and reply. Results come in the order of the file.",
		Args: named("ANSWERS.jsonl"),
		RunE: c.open(func(ctx context.Context, a *app.App, args []string) error {
			if run.Timeout < 0 {
				return app.Usagef("--timeout cannot be negative; give one such as 3s")
			}
			run.Path = args[0]
			w := newWatcher(c.out)
			return w.finish(a.GradeAnswers(ctx, run, w.inOrder()))
		}),
	}
	required(cmd, &run.Course, "course", "the course that the answers are to")
	cmd.Flags().DurationVar(&run.Timeout, "timeout", 0, "time for one answer's tests, such as 3s (default: 30s)")
	cmd.Flags().StringArrayVar(&run.Critics, "critic", nil, "review each answer: prober, a name or PROVIDER/MODEL; may be repeated")
	jobsFlag(cmd, &run.Jobs)
	return cmd
}
