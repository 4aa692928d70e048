//go:build !linux

package sandbox

import (
	"context"
	"errors"

	"agentschool/model"
)

func runInNamespaces(context.Context, *view, model.Job) (model.JobResult, error) {
	return model.JobResult{}, errors.New("the sandbox needs Linux namespaces; run school in a Linux virtual machine or under WSL 2")
}
