package rules

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"

	"agentschool/internal/learn/export"
	"agentschool/internal/learn/trial"
	"agentschool/model"
)

// exportsKey is the setting that lists, for each exported file, the rules in it.
const exportsKey = "rules/exports"

func (svc *RuleService) exports(ctx context.Context) (files map[string][]int64, err error) {
	stored, err := svc.Store.Setting(ctx, exportsKey)
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal([]byte(cmp.Or(stored, "{}")), &files)
	return files, err
}

func (svc *RuleService) rememberExport(ctx context.Context, path string, rules []int64) error {
	files, err := svc.exports(ctx)
	if err != nil {
		return err
	}
	if path, err = filepath.Abs(path); err != nil {
		return err
	}
	files[path] = rules
	text, err := json.Marshal(files)
	if err != nil {
		return err
	}
	return svc.Store.SetSetting(ctx, exportsKey, string(text))
}

// withdrawExports takes the rules that are no longer active out of the files that they were exported to. It adds no rule,
// and leaves alone a file whose block is gone.
func (svc *RuleService) withdrawExports(ctx context.Context) error {
	files, err := svc.exports(ctx)
	if err != nil || len(files) == 0 {
		return err
	}
	active, err := svc.Rules(ctx, model.RuleFilter{States: []model.RuleState{model.Active}})
	if err != nil {
		return err
	}
	for path, ids := range files {
		kept := slices.DeleteFunc(slices.Clone(active), func(r trial.RuleReport) bool { return !slices.Contains(ids, r.Rule.Rule) })
		if len(kept) == len(ids) {
			continue
		}
		ids = nil
		for _, r := range kept {
			ids = append(ids, r.Rule.Rule)
		}
		failed := export.Rewrite(path, export.Text(path, kept))
		if failed == nil {
			failed = svc.rememberExport(ctx, path, ids)
		}
		err = errors.Join(err, failed)
	}
	return err
}
