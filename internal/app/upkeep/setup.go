// Package upkeep looks after the installation: setup, doctor, backup and prune.
package upkeep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"

	"agentschool/internal/agent/llm"
	"agentschool/internal/agent/roster"
	"agentschool/internal/agent/setup"
	"agentschool/internal/app/core"
	"agentschool/internal/app/guidance"
	"agentschool/internal/config"
	"agentschool/internal/host/repo"
	"agentschool/internal/host/sandbox"
	"agentschool/internal/learn/mcp"
	"agentschool/model"
	"agentschool/scoring"
	"agentschool/store"
)

// SetupService writes the first config, and checks the machine, the config and the project.
type SetupService struct {
	Places     config.Places
	Store      *store.Store
	Sandbox    *sandbox.Sandbox
	Grader     *scoring.Grader
	Settings   func() *core.Settings
	ProjectSvc *core.ProjectService
	Reload     func() error
}

// FirstRun reports whether there is no config file yet.
func (svc *SetupService) FirstRun() bool {
	_, err := os.Stat(svc.Places.ConfigFile())
	return err != nil
}

// Survey looks for models at the given servers. Given none, it asks those that
// SCHOOL_SERVERS lists, or else the usual ports of this machine.
func (svc *SetupService) Survey(ctx context.Context, servers []string) setup.Survey {
	listed, set := os.LookupEnv("SCHOOL_SERVERS")
	switch {
	case len(servers) > 0:
	case set:
		servers = strings.Fields(strings.ReplaceAll(listed, ",", " "))
	default:
		servers = llm.DefaultServers()
	}
	return setup.Look(ctx, servers, svc.Places.Cache)
}

// Accept downloads what an offer needs, writes it to the config and starts using it.
func (svc *SetupService) Accept(ctx context.Context, offer setup.Offer, progress func(status string, done, total int64)) error {
	if err := setup.Accept(ctx, offer, svc.Places.ConfigFile(), progress); err != nil {
		return err
	}
	return svc.Reload()
}

// ConfigFile is where the config is, or will be.
func (svc *SetupService) ConfigFile() string { return svc.Places.ConfigFile() }

// The statuses of a Diagnosis.
const (
	OK   = "ok"
	Warn = "warn"
	Fail = "fail"
)

// Diagnosis is the result of one of doctor's checks.
type Diagnosis struct {
	Name   string `json:"check"`
	Status string `json:"status"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
	// Untried is set for a coding agent that starts, until TryAgent has it make an edit.
	Untried *AgentTrial `json:"untried,omitempty"`
	// Compared is set on the diagnosis of a test suite.
	*scoring.Compared
}

// diagnose returns an OK diagnosis with detail or, if err is set, one with the given status.
func diagnose(name, detail string, err error, status string) Diagnosis {
	if err != nil {
		return Diagnosis{Name: name, Status: status, Detail: err.Error()}
	}
	return Diagnosis{Name: name, Status: OK, Detail: detail}
}

// Doctor checks the machine and the config. Offline, it calls no model server.
func (svc *SetupService) Doctor(ctx context.Context, offline bool) []Diagnosis {
	report := []Diagnosis{{Name: "config", Status: OK, Detail: svc.Places.ConfigFile()}}
	if svc.FirstRun() {
		report[0] = Diagnosis{Name: "config", Status: Warn, Detail: "there is no " + svc.Places.ConfigFile(), Fix: "run `school setup` to choose a model"}
	}
	report = append(report, diagnose("database", svc.Places.Database(), svc.Store.Check(ctx), Fail))
	git, err := exec.LookPath("git")
	if err != nil {
		err = fmt.Errorf("%w; install git", err)
	}
	report = append(report, diagnose("git", git, err, Fail), svc.diagnoseProject(ctx))
	return slices.Concat(report, svc.diagnoseSandbox(ctx), svc.diagnoseCluster(ctx, offline),
		diagnoseModels(ctx, svc.Settings(), offline), svc.diagnoseBackends(ctx, offline))
}

func diagnoseModels(ctx context.Context, s *core.Settings, offline bool) []Diagnosis {
	critics, err := s.Roster.Critics(nil)
	if err != nil {
		return []Diagnosis{diagnose("critics", "", err, Fail)}
	}
	var report []Diagnosis
	for _, name := range s.Roster.Names() {
		student, err := s.Roster.Student(name)
		if err != nil {
			report = append(report, diagnose("student "+name, "", err, Fail))
			continue
		}
		report = append(report, diagnoseWorker(ctx, s, "student", student, offline))
		if !slices.Contains(s.Critics, name) || name == s.Roster.Names()[0] {
			report = append(report, diagnoseFamilies(student, critics)...)
		}
	}
	for _, critic := range critics {
		report = append(report, diagnoseWorker(ctx, s, "critic", critic, offline))
	}
	return report
}

func diagnoseWorker(ctx context.Context, s *core.Settings, part string, w model.Worker, offline bool) Diagnosis {
	name := part + " " + w.Name
	if w.Kind == model.Command {
		return diagnoseAgent(ctx, s, name, w)
	}
	if w.Kind != model.Chat {
		return Diagnosis{Name: name, Status: OK, Detail: "built in and not a model; your code stays on this machine"}
	}
	seat, err := s.Roster.Handle(w.Name)
	if err != nil {
		return diagnose(name, "", err, Fail)
	}
	where := "your code stays on this machine, at " + seat.Endpoint.URL()
	if seat.Endpoint.Remote() {
		where = fmt.Sprintf("your code is sent to %s, at %s", seat.Endpoint.Provider, seat.Endpoint.URL())
	}
	if s.Cluster != nil {
		where = "workers send your code to the address in their own config"
	}
	d := Diagnosis{Name: name, Status: OK}
	if !offline {
		if w, err = s.Roster.Reach(ctx, w); err != nil {
			d.Status, d.Fix = Fail, err.Error()
		}
	}
	if named := llm.Family(w.Model, ""); d.Status == OK && seat.Family != "" && named != "" && named != w.Family {
		d.Status, d.Fix = Warn, fmt.Sprintf("its name says that its family is %s; check `family` in config.yaml", named)
	}
	d.Detail = fmt.Sprintf("family %s; %s", cmp.Or(w.Family, "unknown"), where)
	return d
}

func diagnoseFamilies(student model.Worker, critics []model.Worker) []Diagnosis {
	if err := roster.CheckFamilies(student, critics); err != nil {
		return []Diagnosis{diagnose("families", "", err, Fail)}
	}
	var report []Diagnosis
	for _, critic := range critics {
		if warning := roster.UnknownFamily(student, critic); warning != "" {
			report = append(report, Diagnosis{Name: "families", Status: Warn, Detail: warning})
		}
	}
	return report
}

func (svc *SetupService) diagnoseCluster(ctx context.Context, offline bool) []Diagnosis {
	cluster := svc.Settings().Cluster
	if cluster == nil || offline {
		return nil
	}
	err := cluster.Ready(ctx, "")
	return []Diagnosis{diagnose("cluster", "your code is sent to "+strings.Join(cluster.Machines(), "; ")+" (those lately heard from)", err, Fail)}
}

func (svc *SetupService) diagnoseSandbox(ctx context.Context) []Diagnosis {
	held := svc.Sandbox.Report(ctx)
	level := diagnose("sandbox", held.Level, held.Err, Fail)
	if len(held.Stronger) > 0 {
		level.Status, level.Fix = Warn, strings.Join(held.Stronger, "\n")
	}
	report := []Diagnosis{level}
	for _, g := range held.Guarantees {
		d := Diagnosis{Name: "sandbox " + g.Name, Status: OK, Detail: g.Detail}
		if !g.Holds {
			d.Status = Warn
		}
		report = append(report, d)
	}
	for _, name := range model.Languages() {
		version, err := svc.Sandbox.Toolchain(ctx, name)
		report = append(report, diagnose("toolchain "+name, version, err, Warn))
	}
	return report
}

// diagnoseProject reports whether the current project has test suites for CompareSuites to run.
func (svc *SetupService) diagnoseProject(ctx context.Context) Diagnosis {
	p, err := svc.ProjectSvc.FindProject(ctx)
	if errors.Is(err, repo.ErrNoProject) {
		return Diagnosis{Name: "project", Status: OK, Detail: "none here; the starter and imported courses work anywhere"}
	}
	return diagnose("project", p.Root+"; `school doctor --suite` lists its suites, and compares them in the sandbox and in your checkout", err, Warn)
}

// diagnoseBackends never fails, only warns, since the built-in memory can replace any back end.
func (svc *SetupService) diagnoseBackends(ctx context.Context, offline bool) (report []Diagnosis) {
	settings := svc.Settings().Backends
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		d := svc.diagnoseBackend(ctx, mcp.New(name, settings[name], svc.Places.Cache), offline)
		if d.Name, d.Status = "back end "+name, OK; d.Fix != "" {
			d.Status = Warn
		}
		report = append(report, d)
	}
	return report
}

func (svc *SetupService) diagnoseBackend(ctx context.Context, b *mcp.Backend, offline bool) Diagnosis {
	defer b.Close()
	program, err := b.Program()
	if err != nil {
		return Diagnosis{Detail: err.Error(), Fix: fmt.Sprintf("install it, or give its path as backends.%s.command in config.yaml", b.Name())}
	}
	if offline {
		return Diagnosis{Detail: program + "; not started"}
	}
	p, err := svc.ProjectSvc.Snapshot(ctx)
	if err != nil {
		return Diagnosis{Detail: program + "; not started, as it needs a project"}
	}
	if trusted, err := svc.ProjectSvc.Trusts(ctx, p.ID(), p.Workspace); err != nil || !trusted {
		return Diagnosis{Detail: program + "; not started, as this project is not trusted", Fix: "run `school trust` to use it here"}
	}
	project, ws := p.ID(), p.Workspace
	if b.Name() == config.Engram {
		project, ws.Listing, ws.Files = guidance.EngramName(ctx, p.Root), nil, nil
	}
	server, err := b.Check(ctx, project, ws)
	if err != nil {
		return Diagnosis{Detail: err.Error(), Fix: fmt.Sprintf("the built-in memory stands in; check backends.%s in config.yaml", b.Name())}
	}
	return Diagnosis{Detail: server + ", answered"}
}
