//go:build go1.21 && unix

package probe

import (
	"fmt"
	"reflect"
	"regexp"
	"sort"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	maxSteps   = 14
	maxReached = 1200
	maxOthers  = 25 // for each function
)

// Recording is set while the tests run.
var Recording bool

var (
	variableName = regexp.MustCompile(`\bv\d+\b`)
	isVariable   = regexp.MustCompile(`^v\d+$`)
)

// identity tells objects apart: pointers by address, and other values by content.
type identity struct {
	reflect.Type
	sum uint64
}

// recorder notes the calls that the tests make into the package, with the statements that made and changed their objects.
type recorder struct {
	sync.Mutex
	depth, step int
	reached     bool
	made        map[identity]string
	stories     map[string]map[int]string // by variable, and then by step
	held        []reflect.Value           // so that no address is used again
	counts      map[string]int
	sent        map[string]bool
}

var rec = recorder{made: map[identity]string{}, stories: map[string]map[int]string{}, counts: map[string]int{}, sent: map[string]bool{}}

func record(seconds float64) {
	Recording = true
	go func() {
		for began := time.Now(); cpu() < seconds/2 && time.Since(began).Seconds() < 20*seconds; {
			time.Sleep(50 * time.Millisecond)
		}
		sending.Lock()
		syscall.Exit(finished)
	}()
}

// Function is how an instrumented function is declared.
type Function struct {
	Name                      string
	Method, Variadic, Changed bool
}

// Enter takes pointers to a function's receiver and arguments. The function defers the result, with pointers to its results.
func Enter(f Function, pointers ...any) func(...any) {
	// Writing a value may call an instrumented method, such as Error.
	if !rec.TryLock() {
		return func(...any) {}
	}
	defer rec.Unlock()
	outer := rec.depth == 0
	rec.depth++
	rec.reached = f.Changed || rec.reached && !outer
	call, states := "", map[string]uint64{}
	var args []reflect.Value
	if outer || f.Changed && !f.Method && rec.counts["inner "+f.Name] < maxOthers {
		for _, pointer := range pointers {
			args = append(args, reflect.ValueOf(pointer).Elem())
		}
		try(func() { call = rec.read(f, args) })
		for _, arg := range args {
			if name := rec.pointerName(arg); name != "" {
				states[name] = hash(arg)
			}
		}
	}
	if !outer && call != "" {
		rec.counts["inner "+f.Name]++
		rec.emit(f.Name, call, true)
	}
	return func(results ...any) {
		rec.Lock()
		defer rec.Unlock()
		if rec.depth--; outer && call != "" {
			rec.emit(f.Name, call, rec.reached)
			try(func() { rec.note(call, results, args, states) })
		}
	}
}

// Reach notes that a changed function ran, for one that cannot be called directly.
func Reach() { rec.reached = true }

func (r *recorder) pointerName(v reflect.Value) string {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if v.Kind() != reflect.Pointer {
		return ""
	}
	return variableName.FindString(r.made[identify(v)])
}

func identify(v reflect.Value) identity {
	if v.Kind() == reflect.Pointer || v.Kind() == reflect.Func {
		return identity{v.Type(), uint64(v.Pointer())}
	}
	return identity{v.Type(), hash(v)}
}

func (r *recorder) known(v reflect.Value) string {
	if v.Kind() != reflect.Pointer && v.Kind() != reflect.Struct && v.Kind() != reflect.Func {
		return ""
	}
	return r.made[identify(v)]
}

func (r *recorder) read(f Function, args []reflect.Value) string {
	w, texts := &writer{known: r.known}, []string{}
	for i, arg := range args {
		switch {
		case f.Method && i == 0:
			texts = append(texts, r.receiver(w, arg))
		case f.Variadic && i == len(args)-1:
			for n := 0; n < arg.Len(); n++ {
				texts = append(texts, w.write(arg.Index(n), typed))
			}
		case arg.Kind() == reflect.Pointer && !arg.IsNil() && arg.Elem().Kind() == reflect.Struct && arg.Type().Elem().PkgPath() == pkg.Path:
			texts = append(texts, r.declare(arg, w.write(arg, typed)))
		default:
			texts = append(texts, w.write(arg, typed))
		}
	}
	if f.Method {
		return texts[0] + "." + f.Name + "(" + strings.Join(texts[1:], ", ") + ")"
	}
	return f.Name + "(" + strings.Join(texts, ", ") + ")"
}

func (r *recorder) receiver(w *writer, v reflect.Value) string {
	text := w.write(v, loose)
	if bare := strings.TrimLeft(text, "&*"); isVariable.MatchString(bare) {
		if v.Kind() == reflect.Pointer {
			r.track(v, text)
		}
		return bare
	}
	if v.Kind() == reflect.Pointer && !v.IsNil() {
		return r.declare(v, text)
	}
	return text
}

// declare gives a variable to an object that a test made itself, so that later calls can share it.
func (r *recorder) declare(v reflect.Value, text string) string {
	if r.known(v) != "" {
		return text
	}
	r.step++
	name, story := fmt.Sprint("v", r.step), r.story(text)
	story[r.step], r.stories[name] = name+" := "+text, story
	r.track(v, name)
	return name
}

func (r *recorder) track(v reflect.Value, text string) {
	r.made[identify(v)], r.held = text, append(r.held, variable(v))
}

func (r *recorder) story(call string) map[int]string {
	steps := map[int]string{}
	for _, name := range variableName.FindAllString(call, -1) {
		for step, text := range r.stories[name] {
			steps[step] = text
		}
	}
	return steps
}

func (r *recorder) emit(function, call string, reached bool) {
	story, limit := r.story(call), maxOthers
	if reached {
		function, limit = "reached "+function, maxReached/4
	}
	var steps []int
	for step := range story {
		steps = append(steps, step)
	}
	sort.Ints(steps)
	script := ""
	for _, step := range steps {
		script += story[step] + "; "
	}
	if key := variableName.ReplaceAllString(script+call, "v"); !r.sent[key] && r.counts[function] < limit {
		r.sent[key] = true
		r.counts[function]++
		send(reply{"seed": script + call, "reached": reached})
	}
}

// note remembers a call that made an object, or changed one that it was given.
func (r *recorder) note(call string, results []any, args []reflect.Value, states map[string]uint64) {
	r.step++
	name, story := fmt.Sprint("v", r.step), r.story(call)
	if len(story) >= maxSteps {
		return
	}
	story[r.step] = call
	if len(results) > 0 && r.trackResult(reflect.ValueOf(results[0]).Elem(), name) {
		story[r.step], r.stories[name] = name+strings.Repeat(", _", len(results)-1)+" := "+call, story
	}
	for _, arg := range args {
		if changed := r.pointerName(arg); changed != "" && states[changed] != hash(arg) {
			r.stories[changed] = story
		}
	}
}

func (r *recorder) trackResult(v reflect.Value, name string) (made bool) {
	if v.Type() == errorType || nillable(v.Type()) && v.IsNil() {
		return false
	}
	switch v.Kind() {
	case reflect.Interface:
		return r.trackResult(v.Elem(), name)
	case reflect.Slice:
		for i := 0; i < min(v.Len(), 8); i++ {
			made = r.trackResult(v.Index(i), fmt.Sprintf("%s[%d]", name, i)) || made
		}
	case reflect.Pointer:
		if made = r.known(v) == ""; made {
			r.track(v, name)
			if v.Elem().Kind() == reflect.Struct {
				r.track(v.Elem(), "*"+name)
			}
		}
	case reflect.Struct, reflect.Func:
		if made = v.Kind() == reflect.Func || v.Type().PkgPath() == pkg.Path && !v.IsZero() && r.known(v) == ""; made {
			r.track(v, name)
		}
	}
	return made
}
