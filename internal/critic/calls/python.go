package calls

import (
	_ "embed"
	"encoding/json"
	"time"

	"agentschool/model"
)

// Only Python can parse Python, so its driver also chooses the calls.
var (
	//go:embed driver/choose.py
	pythonChoose []byte
	//go:embed driver/run.py
	pythonRun []byte
)

// pythonLoadTime is the time allowed for the module's imports.
const pythonLoadTime = 10 * time.Second

func pythonJob(req Request) (model.Job, error) {
	order, err := json.Marshal(map[string]any{
		"path": req.Path, "cases": req.Cases, "search": req.Search, "results": resultsName,
		"max_calls": maxCalls, "cpu": callCPUSeconds, "wall": callWallSeconds, "total": totalSeconds,
	})
	return model.Job{
		Workspace: req.Workspace.With(model.Files{
			".school_probe/school_choose.py": {Data: pythonChoose},
			".school_probe/run.py":           {Data: pythonRun},
			".school_probe/order.json":       {Data: order},
		}),
		Toolchain: model.Python,
		Argv:      []string{"python3", "-B", ".school_probe/run.py", ".school_probe/order.json"},
		Env:       []string{"PYTHONHASHSEED=0"},
		Timeout:   pythonLoadTime + (totalSeconds+callWallSeconds)*time.Second,
		Collect:   []string{resultsName},
	}, err
}
