//go:build !linux

package agenttest

import (
	"errors"
	"syscall"
)

func emptyNetwork() *syscall.SysProcAttr { return nil }

func raiseLoopback() error { return errors.ErrUnsupported }
