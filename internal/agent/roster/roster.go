// Package roster resolves the names of students and critics to workers, and checks that their model families differ.
package roster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/charmbracelet/x/term"

	"agentschool/internal/agent/llm"
	"agentschool/internal/agent/student"
	"agentschool/internal/config"
	"agentschool/internal/host/secret"
	"agentschool/model"
)

// Roster knows the workers of one config.
type Roster struct {
	// Elsewhere, if set, replaces Reach's check of models and agents, for when another machine will call them.
	Elsewhere func(context.Context, model.Worker) (model.Worker, error)

	config config.Config
	places config.Places
	pool   *llm.Pool
	keys   secret.Keys
	// catalogue is the copy that setup downloaded. Nothing else asks for it over the network.
	catalogue func() llm.Catalogue

	mu     sync.Mutex
	agents map[string]*student.Agent
}

// New returns the roster of a config.
func New(c config.Config, places config.Places) *Roster {
	return &Roster{
		config: c, places: places, pool: llm.NewPool(), keys: c.Keys(), agents: map[string]*student.Agent{},
		catalogue: sync.OnceValue(func() llm.Catalogue { return llm.CachedCatalogue(places.Cache) }),
	}
}

// Keys returns the credentials of all workers. The caller must not change them.
func (r *Roster) Keys() secret.Keys { return r.keys }

// The built-in workers are each a family of their own.
var (
	baseline = model.Worker{Name: "baseline", Kind: model.Baseline, Family: "baseline", Setup: student.BaselineSetup}
	prober   = model.Worker{Name: "prober", Kind: model.Prober, Family: "prober"}
)

// Names lists the students that can be given work, the default first.
func (r *Roster) Names() []string {
	names := append(r.config.Names(), baseline.Name)
	first := cmp.Or(r.config.Student, names[0])
	return append([]string{first}, slices.DeleteFunc(names, func(n string) bool { return n == first })...)
}

// Student finds a student without calling any server. The empty name is the default student.
func (r *Roster) Student(name string) (model.Worker, error) {
	switch name = cmp.Or(name, r.Names()[0]); name {
	case baseline.Name:
		return baseline, nil
	case human.Name:
		return human, nil
	case prober.Name:
		return model.Worker{}, fmt.Errorf("%s is a critic and attempts nothing; the student that needs no model is %s", name, baseline.Name)
	}
	return r.chat(name)
}

// Imported returns a worker that represents the model behind imported answers.
func (r *Roster) Imported(name string) model.Worker {
	family := llm.Family(name, "")
	if known, err := r.Student(name); err == nil {
		family = known.Family
	}
	return model.Worker{Name: name, Kind: model.Imported, Family: family}
}

// Critics returns the prober plus the named critics, or the configured critics if none are named. It calls no server.
func (r *Roster) Critics(names []string) ([]model.Worker, error) {
	if len(names) == 0 {
		names = r.config.Critics
	}
	panel := []model.Worker{prober}
	for _, name := range names {
		if slices.ContainsFunc(panel, func(w model.Worker) bool { return w.Name == name }) {
			continue
		}
		if name == baseline.Name || name == human.Name {
			return nil, fmt.Errorf("%s is a student and reviews nothing; the critic that needs no model is %s", name, prober.Name)
		}
		critic, err := r.chat(name)
		if err != nil {
			return nil, err
		}
		panel = append(panel, critic)
	}
	return panel, nil
}

// Teacher returns the model that writes tests for a student: the configured teacher, or else the top of the
// student's escalation ladder. It is zero if there is no model at all.
func (r *Roster) Teacher(student model.Worker) (model.Worker, error) {
	return r.strongest(r.config.Roles.Teacher, student)
}

// Principal returns the model that analyses and plans for a student, chosen in the same way as Teacher.
func (r *Roster) Principal(student model.Worker) (model.Worker, error) {
	return r.strongest(r.config.Roles.Principal, student)
}

// Janitor returns the model that analyses a student's failures, chosen in the same way as Teacher. It is also
// zero if the config turns the janitor off.
func (r *Roster) Janitor(student model.Worker) (model.Worker, error) {
	if r.config.Roles.Janitor == config.NoJanitor {
		return model.Worker{}, nil
	}
	return r.strongest(r.config.Roles.Janitor, student)
}

func (r *Roster) strongest(named string, student model.Worker) (model.Worker, error) {
	top := student.Name
	for r.config.Students[top].EscalateTo != "" && !config.BuiltIn(r.config.Students[top].EscalateTo) {
		top = r.config.Students[top].EscalateTo
	}
	for _, name := range slices.Concat([]string{named, top}, r.Names(), r.config.Critics) {
		if name != "" && !config.BuiltIn(name) {
			return r.chat(name)
		}
	}
	return model.Worker{}, nil
}

func (r *Roster) chat(name string) (model.Worker, error) {
	h, err := r.Handle(name)
	if err != nil {
		return model.Worker{}, err
	}
	if h.Agent != nil {
		return agentWorker(name, h), nil
	}
	s := h.Student
	return model.Worker{
		Name: name, Kind: model.Chat, Model: s.Model, Family: cmp.Or(statedFamily(s), llm.Family(s.Model, "")),
		Setup: model.Hash([]any{s.Model, s.Window, s.MaxTokens, s.Temperature, s.Seed}), Paid: h.paid(),
	}, nil
}

// statedFamily returns the configured family, normalised by llm.Family so that, say, gemma and google are equal.
func statedFamily(s config.Student) string {
	return cmp.Or(llm.Family(s.Family, ""), strings.ToLower(strings.TrimSpace(s.Family)))
}

// Reach checks that a worker's server answers, accepts the key and has the model. It returns the worker
// updated with the model's version and, if known, its family. For an agent, it checks that the command
// starts; for the human, that an editor exists.
func (r *Roster) Reach(ctx context.Context, w model.Worker) (model.Worker, error) {
	if r.Elsewhere != nil && w.Prompted() {
		return r.Elsewhere(ctx, w)
	}
	return r.ReachHere(ctx, w)
}

// ReachHere is Reach for a worker that this machine will call, even when a cluster is in use.
func (r *Roster) ReachHere(ctx context.Context, w model.Worker) (model.Worker, error) {
	if w.Kind == model.Human {
		return w, checkEditor(ctx)
	}
	if !w.Prompted() {
		return w, nil
	}
	h, err := r.Handle(w.Name)
	if err != nil {
		return w, err
	}
	if h.Agent != nil {
		version, err := h.Agent.Version(ctx)
		w.Setup = model.Hash([]string{w.Setup, version})
		return w, err
	}
	info, err := r.pool.Client(h.Endpoint).Check(ctx)
	if err != nil {
		return w, err
	}
	// llama-server accepts any model name, so prefer the name that the server reports.
	w.Family = cmp.Or(statedFamily(h.Student), llm.Family(h.Endpoint.Provider+"/"+info.Model, info.Architecture), w.Family)
	if info.Digest == "" && info.Model != h.Endpoint.Model {
		info.Digest = info.Model // with no digest, only the reported name shows that the server's model changed
	}
	w.Setup = model.Hash([]string{w.Setup, info.Digest})
	return w, nil
}

// Ladder returns a student and those to whom it escalates, in order.
func (r *Roster) Ladder(first model.Worker) ([]model.Worker, error) {
	ladder := []model.Worker{first}
	for name := r.config.Students[first.Name].EscalateTo; name != ""; name = r.config.Students[name].EscalateTo {
		next, err := r.Student(name)
		if err != nil {
			return nil, err
		}
		ladder = append(ladder, next)
	}
	return ladder, nil
}

// CheckFamilies refuses a critic of the student's own family.
func CheckFamilies(student model.Worker, critics []model.Worker) error {
	for _, critic := range critics {
		if model.SameFamily(student, critic) || student.Model != "" && student.Model == critic.Model ||
			student.Kind == model.Command && student.Name == critic.Name {
			return fmt.Errorf("the critic %s is of the same family (%s) as the student %s, and would share its blind spots; "+
				"name a critic of another family with --critic or under `critics` in config.yaml, or use --critic prober",
				critic.Name, cmp.Or(critic.Family, "the same model"), student.Name)
		}
	}
	return nil
}

// UnknownFamily returns a warning if it is not known whether a model critic is of the student's family.
func UnknownFamily(student, critic model.Worker) string {
	for _, w := range []model.Worker{critic, student} {
		if w.Family == "" && critic.Kind != model.Prober {
			return fmt.Sprintf("The family of %s is unknown, so reviews of %s by %s never earn auto; set its `family` in config.yaml",
				w.Name, student.Name, critic.Name)
		}
	}
	return ""
}

var human = model.Worker{Name: "human", Kind: model.Human, Family: "human", Setup: "human"}

// terminalEditors hang or fail without a terminal. Any other editor might open a window or be a script.
var terminalEditors = []string{"vi", "vim", "nvim", "nano", "pico", "micro", "hx", "kak", "joe", "ed", "editor"}

// checkEditor fails early if the editor cannot start, because every task would otherwise count as declined.
func checkEditor(ctx context.Context) error {
	setting := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), "vi")
	found, err := exec.CommandContext(ctx, "sh", "-c", "set -- "+setting+"\n"+`command -v "$1"`).Output()
	if err != nil {
		return fmt.Errorf("the student human works in an editor, and %q is not installed; set VISUAL or EDITOR to one that is", setting)
	}
	if slices.Contains(terminalEditors, filepath.Base(strings.TrimSpace(string(found)))) && !term.IsTerminal(os.Stdin.Fd()) {
		return errors.New("the student human works in an editor, and standard input is not a terminal; " +
			"run this in one, or set VISUAL to an editor with its own window, such as `code --wait`")
	}
	return nil
}
