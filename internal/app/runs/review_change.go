package runs

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"agentschool/internal/app/core"
	"agentschool/internal/code/edit"
	"agentschool/internal/host/repo"
	"agentschool/internal/host/secret"
	"agentschool/internal/text/gzipfile"
	"agentschool/internal/text/textfile"
	"agentschool/model"
	"agentschool/scoring"
)

// proposal is a change made elsewhere, with the tree that it starts from.
type proposal struct {
	name, message string
	base          model.Tree
	files         model.Files
}

const unreviewed = "The change to %s is not reviewed, since that file may hold keys. Read it yourself."

// dropSecrets removes the files that usually hold secrets from the change. Test files stay, since no critic
// sees them. A known key in any other file is an error.
func (c proposal) dropSecrets(keys secret.Keys, sink model.Sink) error {
	for _, file := range c.base.LeftOut {
		core.Notify(sink, unreviewed, file)
	}
	core.NotifyWithheld(model.Withheld{Masked: c.base.Masked}, sink)
	for _, file := range c.files.Paths() {
		if secret.Path(file) && !scoring.IsTest(file) {
			core.Notify(sink, unreviewed, file)
			delete(c.files, file)
		}
	}
	return keys.Refuse(c.files)
}

// SetChange sets the change to review from the user's argument: a patch file, a commit or range, ""
// for uncommitted work, or "-" for stdin if that is set. An empty patch gives ErrNoChange.
func (run *ReviewRun) SetChange(name string, stdin io.Reader) error {
	if run.Staged && name != "" {
		return core.Usagef("review either what is staged or %s, not both", name)
	}
	from := stdin
	if name != "-" || stdin == nil {
		if info, missing := os.Stat(name); missing != nil {
			run.Commits = name
			return nil //nolint:nilerr // if no such file exists, the name is a commit or range
		} else if info.IsDir() {
			return core.Usagef("%s is a folder; give a patch file or a range of commits", name)
		}
		file, err := os.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		from = file
	}
	// Keep line endings and invalid bytes as they are, since the patched files may contain them too.
	patch, err := io.ReadAll(textfile.NewReader(gzipfile.NewReader(from), textfile.MaxProse))
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if run.Patch = string(patch); strings.TrimSpace(run.Patch) == "" {
		return ErrNoChange
	}
	return nil
}

func (svc *LiveService) proposal(ctx context.Context, p repo.Project, run ReviewRun) (proposal, error) {
	switch {
	case run.From != nil && run.To != nil:
		return svc.between("changes", *run.From, *run.To)
	case run.Patch != "":
		return svc.fromPatch(ctx, p, run.Patch)
	case run.Commits != "":
		return svc.fromCommits(ctx, p, run.Commits)
	}
	var head, now model.Tree
	var status []byte
	var all errgroup.Group
	all.Go(func() (err error) { head, err = svc.Trees.Head(ctx, p); return err })
	// Git sets this variable for the hooks of a commit, which will record the index that it names.
	if run.Staged || os.Getenv("GIT_INDEX_FILE") != "" {
		all.Go(func() (err error) { now, err = svc.Trees.Staged(ctx, p, svc.Settings().Roster.Keys()); return err })
		if err := all.Wait(); err != nil {
			return proposal{}, err
		}
		return svc.between("staged", head, now)
	}
	all.Go(func() (err error) { now, err = svc.ProjectSvc.WorkingTree(ctx, p); return err })
	all.Go(func() (err error) {
		status, err = p.Git(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=none")
		return err
	})
	if err := all.Wait(); err != nil {
		return proposal{}, err
	}
	change, err := svc.between("uncommitted", head, now)
	if err != nil {
		return proposal{}, err
	}
	// The snapshot masks a known key, which would hide that the change holds one.
	for _, name := range slices.DeleteFunc(slices.Clone(now.Masked), secret.Path) {
		data, _ := os.ReadFile(filepath.Join(p.Root, name)) // a file that has just gone holds no key
		if err := svc.Settings().Roster.Keys().Refuse(model.Files{name: {Data: data}}); err != nil {
			return proposal{}, err
		}
	}
	// Line-ending conversion, filters and sparse checkouts make files differ from the commit though nobody edited them.
	edited := map[string]bool{}
	for entry := range strings.SplitSeq(string(status), "\x00") {
		edited[strings.TrimSuffix(entry[min(len("XY "), len(entry)):], "/")] = true
	}
	change.files = change.files.Only(func(name string) bool {
		for name != "." && !edited[name] {
			name = path.Dir(name) // a submodule is listed in place of its files
		}
		return name != "."
	})
	return change, nil
}

func (svc *LiveService) between(name string, from, to model.Tree) (proposal, error) {
	files, err := svc.Trees.Between(from, to)
	from.Withheld = to.Withheld
	return proposal{name: name, base: from, files: files}, err
}

// fromPatch applies a patch to the last commit, as `git diff` expects, or else to the working tree.
func (svc *LiveService) fromPatch(ctx context.Context, p repo.Project, patch string) (proposal, error) {
	var refusal error
	for _, tree := range []func(context.Context, repo.Project) (model.Tree, error){svc.Trees.Head, svc.ProjectSvc.WorkingTree} {
		base, err := tree(ctx, p)
		if err != nil {
			return proposal{}, err
		}
		ws, err := svc.Trees.Open(ctx, base)
		if err != nil {
			return proposal{}, err
		}
		files, err := edit.Patch(patch, ws)
		if err == nil {
			err = svc.Trees.Mask(ctx, p, &base, files)
			return proposal{name: "patch", base: base, files: files}, err
		}
		refusal = cmp.Or(refusal, err)
	}
	return proposal{}, fmt.Errorf("the patch applies neither to the last commit nor to your files: %w", refusal)
}

// fromCommits reads one commit, or the commits of BASE..TIP since their merge base.
func (svc *LiveService) fromCommits(ctx context.Context, p repo.Project, commits string) (proposal, error) {
	from, to, isRange := strings.Cut(strings.Replace(commits, "...", "..", 1), "..")
	if !isRange {
		from, to = commits+"^", commits
	}
	from, to = cmp.Or(from, "HEAD"), cmp.Or(to, "HEAD")
	out, err := p.Git(ctx, "merge-base", "--end-of-options", from, to)
	if err != nil {
		return proposal{}, core.Usagef("%q is neither a patch file nor commits with a base in this clone (%v); "+
			"give a range such as main..HEAD. A first commit has no base, and a shallow clone must fetch it", commits, err)
	}
	mergeBase := strings.TrimSpace(string(out))
	base, err := svc.Trees.Commit(ctx, p, mergeBase)
	if err != nil {
		return proposal{}, err
	}
	tip, err := svc.Trees.Commit(ctx, p, to)
	if err != nil {
		return proposal{}, err
	}
	messages, err := p.Git(ctx, "log", "--reverse", "--no-merges", "--format=%B", "--end-of-options", mergeBase+".."+to, "--")
	if err != nil {
		return proposal{}, err
	}
	files, err := svc.Trees.Between(base, tip)
	return proposal{name: commits, message: strings.TrimSpace(string(messages)), base: base, files: files}, err
}
