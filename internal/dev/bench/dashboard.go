package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"agentschool/internal/agent/llm/llmtest"
)

const (
	starts, keyRounds = 5, 20
	idleFor           = 10 * time.Second
	// keyGap is a fast typist's time between keys, chosen not to be a multiple of the frame time.
	keyGap = 97 * time.Millisecond
)

type responsiveness struct {
	firstFrame, home    float64
	keys, streamingKeys []float64
	peakMB, idlePercent float64
}

func percentile(values []float64, p int) float64 {
	return slices.Sorted(slices.Values(values))[(len(values)-1)*p/100]
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// dashboard drives the real program in a terminal of 120x40.
func (s *session) dashboard(ctx context.Context) error {
	if runtime.GOOS != "linux" {
		return skipped("it reads memory and CPU time from /proc")
	}
	few, err := s.driveDashboard(ctx, fewAttempts)
	if err != nil {
		return err
	}
	many, err := s.driveDashboard(ctx, manyAttempts)
	if err != nil {
		return err
	}
	report := func(what, unit string, few, many, limit float64) {
		s.report(fmt.Sprintf("%s: %.1f %s at %d attempts, %.1f at %d", what, many, unit, manyAttempts, few, fewAttempts),
			fmt.Sprintf("under %g %s and at most tenfold", limit, unit), max(few, many) < limit && many <= few*manyAttempts/fewAttempts)
	}
	report("Home complete, median", "ms", few.home, many.home, 150)
	fmt.Printf("  its first frame comes at %.0f ms; %.0f at %d\n", many.firstFrame, few.firstFrame, fewAttempts)
	for i, keys := range [][2][]float64{{few.keys, many.keys}, {few.streamingKeys, many.streamingKeys}} {
		report([]string{"a key", "a key while two attempts stream"}[i]+", 99th percentile", "ms", percentile(keys[0], 99), percentile(keys[1], 99), 16)
		fmt.Printf("    of %d keys the median took %.1f ms, and the slowest %.1f\n", len(keys[1]), median(keys[1]), slices.Max(keys[1]))
	}
	report("peak memory", "MB", few.peakMB, many.peakMB, 100)
	// The kernel counts CPU time in hundredths of a second, so report at least one such tick.
	least := 1 / idleFor.Seconds()
	report("idle, at most", "% of a core", max(few.idlePercent, least), max(many.idlePercent, least), 1)
	return nil
}

func (s *session) driveDashboard(ctx context.Context, attempts int) (r responsiveness, err error) {
	var streams atomic.Int32
	server := llmtest.Trickle("scripted", 10*time.Millisecond, func() { streams.Add(1) })
	defer server.Close()
	h, err := s.dashboardHome(ctx, attempts, server.URL)
	if err != nil {
		return r, err
	}
	var frames, homes []float64
	for range starts {
		began := time.Now()
		d := h.openDashboard(ctx)
		frames = append(frames, milliseconds(d.await("q quit").Sub(began)))
		homes = append(homes, milliseconds(d.awaitHome().Sub(began)))
		if err := d.quit(); err != nil {
			return r, err
		}
	}
	r.firstFrame, r.home = median(frames), median(homes)

	d := h.openDashboard(ctx)
	d.awaitHome()
	r.keys = d.tour(attempts)
	time.Sleep(3 * time.Second) // for the last screen's reads to end
	before := d.ticks()
	time.Sleep(idleFor)
	r.idlePercent = (d.ticks() - before) / idleFor.Seconds()

	d.press(":run --course\r", "‹ live ›")
	d.await("starter")
	d.press("\r", "word")
	for waited := 0; d.err == nil && streams.Load() < 2; waited++ {
		if time.Sleep(time.Second); waited > 120 {
			d.err = errors.New("two attempts never streamed at once")
		}
	}
	r.streamingKeys = d.tour(attempts)
	d.press("2", "word")
	d.press("i", "esc leave the box")
	typed := ""
	for _, letter := range strings.Repeat("abcdefghij", 6) {
		typed += string(letter)
		r.streamingKeys = append(r.streamingKeys, milliseconds(d.press(string(letter), "› "+typed)))
	}
	r.peakMB = d.procField("status", "VmHWM:", 0) / 1024
	return r, d.quit()
}

func (s *session) dashboardHome(ctx context.Context, attempts int, server string) (home, error) {
	h, err := s.newHome(ctx)
	if err != nil {
		return h, err
	}
	config := fmt.Sprintf("students:\n  live: {model: openai/scripted, base_url: %q, family: scripted}\njobs: 2\nsleep: {automatic: false}\n", server+"/v1")
	if err := os.WriteFile(filepath.Join(h.dir, "config.yaml"), []byte(config), 0o600); err != nil {
		return h, err
	}
	fiveStudents := history{place: func(i int) (int, int) { return i / 500 % 5, i % 500 }}
	if _, err := h.importResults(ctx, fiveStudents.rows(attempts)); err != nil {
		return h, err
	}
	_, _, err = h.run(ctx, "status") // builds the cached statistics, as daily use would have done
	return h, err
}
