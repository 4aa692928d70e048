package behaviour

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"agentschool/model"
	"agentschool/scoring"
)

// Workers limit calls by CPU time, so that a busy machine does not make one look hung. These catch a stuck worker.
const (
	startTime   = 3 * time.Minute // it may have to compile
	silenceTime = 90 * time.Second
	lifeTime    = 15 * time.Minute
	maxLine     = 8 << 20
	maxStarts   = 8
)

// treePath is where a job finds its tree, or how that path ends.
const treePath = "/school/work"

// ended is the error of a call that ended the process, as a stack overflow does in Go.
const ended = "the end of the program"

// request is a line that a worker reads. It answers with a line for each call or seed, and then one that has End set.
// Each request starts from freshly loaded code.
type request struct {
	Calls []string `json:"calls,omitempty"`
	// Imports are those that earlier calls needed, which the worker may load once for all.
	Imports []string `json:"imports,omitempty"`
	// Record asks for seeds: calls that the tests make, and calls guessed from signatures.
	Record bool `json:"record,omitempty"`
	// Each and Total are the CPU seconds for a call and for the request. Calls beyond Total are left out.
	Each  float64 `json:"each"`
	Total float64 `json:"total"`
}

// reply is a line that a worker writes.
type reply struct {
	observation
	seed
	// Ready starts the conversation. Root is the tree's path, which differs between jobs at some isolation levels.
	Ready bool   `json:"ready"`
	Root  string `json:"root"`
	// Tests is set if the tests' own package-level code has run too, as it does in Go unless they do not build.
	Tests bool `json:"tests"`
	// End ends an answer. Died is how the next call ended the process that made it, if it did.
	End  bool    `json:"end"`
	Died Outcome `json:"died"`
	CPU  float64 `json:"cpu"`
}

// seed is a call to start from.
type seed struct {
	Call string `json:"seed"`
	// Reached is set if it ran changed code in a test. Made is set if no test made it, and Guessed if even its types are a guess.
	Reached bool `json:"reached"`
	Made    bool `json:"made"`
	Guessed bool `json:"guessed"`
	// Private is set if the package's entry point does not export the function.
	Private bool `json:"private"`
	// Optional has optional arguments and fields, by the function or type that takes them.
	Optional map[string][]string `json:"optional"`
}

// unloadable says why a version of the code cannot be called. It is no fault of ours.
type unloadable string

func (u unloadable) Error() string { return string(u) }

// worker is a running job that evaluates calls on one tree. It starts when first asked, and again if it has ended.
type worker struct {
	exec  scoring.Exec
	lang  *language
	tree  model.Workspace
	order order

	cpu     float64 // seconds spent on calls
	imports map[string]bool
	root    []byte
	tests   bool // as in reply

	requests, replies *os.File
	lines             *bufio.Scanner
	cancel            context.CancelFunc
	ended             chan error // why the job ended
}

// warm fills the build cache. A failure only makes the start slower, or shows there.
func (w *worker) warm(ctx context.Context) {
	if w.lang.warm != nil {
		_, _ = w.exec.Run(ctx, w.lang.warm(w.tree, w.order.Paths[0]))
	}
}

func (w *worker) start(ctx context.Context) error {
	if w.order.Start == maxStarts {
		return unloadable("its calls keep ending the program")
	}
	job, err := w.lang.job(w.tree, w.order)
	if err != nil {
		return err
	}
	w.order.Start++
	if job.Stdin, w.requests, err = os.Pipe(); err != nil {
		return err
	}
	if w.replies, job.Stdout, err = os.Pipe(); err != nil {
		return errors.Join(err, job.Stdin.Close(), w.requests.Close())
	}
	job.Toolchain, job.Timeout, job.Workspace.Dir = string(w.lang.Dialect), lifeTime, ""
	ctx, w.cancel = context.WithCancel(ctx)
	w.lines, w.ended, w.root = bufio.NewScanner(w.replies), make(chan error, 1), nil
	w.lines.Buffer(nil, maxLine)
	go func() {
		result, err := w.exec.Run(ctx, job)
		job.Stdin.Close()
		job.Stdout.Close()
		w.ended <- cmp.Or(err, whyEnded(result))
	}()
	for {
		r, ok := w.next(startTime)
		if !ok && w.lines.Err() != nil {
			_ = w.stop()
			return unloadable("it does not finish loading")
		} else if !ok {
			return w.stop()
		}
		if r.Ready {
			w.root, w.tests = []byte(strings.TrimSuffix(r.Root, treePath)), r.Tests
			return nil
		}
	}
}

func whyEnded(result model.JobResult) error {
	if result.Limit != "" {
		return unloadable(fmt.Sprintf("it reached the %s limit before the first call", result.Limit))
	}
	for line := range strings.Lines(string(result.Stderr)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			return unloadable(fmt.Sprintf("it does not build or load: %.200s", line))
		}
	}
	return unloadable("it does not build or load")
}

// stop ends the job, and returns why it had ended if it had.
func (w *worker) stop() error {
	if w == nil || w.cancel == nil {
		return nil
	}
	w.cancel()
	err := <-w.ended
	w.requests.Close()
	w.replies.Close()
	w.cancel = nil
	return err
}

// next skips any line that is not a reply, such as half of one from a process that was killed.
func (w *worker) next(patience time.Duration) (r reply, ok bool) {
	_ = w.replies.SetReadDeadline(time.Now().Add(patience)) // without it, lifeTime still holds
	for w.lines.Scan() {
		line := w.lines.Bytes()
		if len(w.root) > 1 {
			line = bytes.ReplaceAll(line, w.root, nil)
		}
		if r = (reply{}); json.Unmarshal(line, &r) == nil {
			return r, true
		}
	}
	return r, false
}

// ask returns a request's replies, and the one that ends them.
func (w *worker) ask(ctx context.Context, req request) (replies []reply, end reply, err error) {
	if w.cancel == nil {
		if err := w.start(ctx); err != nil {
			return nil, end, cmp.Or(ctx.Err(), err)
		}
	}
	req.Imports = slices.Sorted(maps.Keys(w.imports))
	_ = w.requests.SetWriteDeadline(time.Now().Add(silenceTime))
	_ = json.NewEncoder(w.requests).Encode(req) // if the job has ended, the read says so
	for {
		r, ok := w.next(silenceTime)
		switch {
		case !ok:
			_ = w.stop() // the call that it was making is to blame
			return replies, reply{Died: Hung, CPU: req.Each}, ctx.Err()
		case r.End:
			return replies, r, nil
		case len(replies) < len(req.Calls) || req.Record && len(replies) < maxSeeds:
			replies = append(replies, r)
		}
	}
}

// call returns what the calls did, in order. It leaves out those that total leaves no time for.
func (w *worker) call(ctx context.Context, calls []string, each, total float64) ([]observation, error) {
	var seen []observation
	for until := w.cpu + total; len(seen) < len(calls) && w.cpu < until; {
		replies, end, err := w.ask(ctx, request{Calls: calls[len(seen):], Each: each, Total: until - w.cpu})
		if err != nil {
			return nil, err
		}
		w.cpu += max(end.CPU, 0.001)
		for _, r := range replies {
			seen = append(seen, r.scrubbed())
			for _, line := range r.Imports {
				w.imports[line] = true
			}
		}
		if end.Died != "" && len(seen) < len(calls) {
			seen = append(seen, observation{Outcome: end.Died, Error: ended})
		}
	}
	return seen, nil
}

func newWorker(exec scoring.Exec, tree model.Workspace, o order) *worker {
	return &worker{exec: exec, lang: languageOf(o.Paths[0]), tree: tree, order: o, imports: map[string]bool{}}
}
