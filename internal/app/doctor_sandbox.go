package app

import (
	"context"

	"agentschool/model"
)

func (a *App) diagnoseSandbox(ctx context.Context) []Diagnosis {
	level, err := a.sandbox.Level(ctx)
	report := []Diagnosis{diagnose("sandbox", level, err, Fail)}
	for _, name := range []string{model.Go, model.Python} {
		version, err := a.sandbox.Toolchain(ctx, name)
		report = append(report, diagnose("toolchain "+name, version, err, Warn))
	}
	return report
}
