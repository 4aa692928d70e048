package crashtest

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"
)

// Crowd has several processes create one database at once, and each grade an even number of answers into it.
func Crowd(ctx context.Context, program, under string, processes, answers int) error {
	h, err := newHome(program, under)
	if err != nil {
		return err
	}
	var group errgroup.Group
	outputs := make([][]byte, processes)
	for i := range processes {
		group.Go(func() error {
			grading, err := h.grading(fmt.Sprint("p", i), answers)
			if err == nil {
				_, err = h.run(ctx, importing...)
			}
			if err == nil {
				outputs[i], err = h.run(ctx, grading...)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for line := range bytes.Lines(slices.Concat(outputs...)) {
		if err := h.note(line); err != nil {
			return err
		}
	}
	return h.finish(ctx, processes*answers)
}
