package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"agentschool/internal/dev/termtest"
)

// driver operates an open dashboard. After its first error it does nothing, and quit returns that error.
type driver struct {
	term *termtest.Terminal
	pid  int
	err  error
}

func (h home) openDashboard(ctx context.Context, args ...string) *driver {
	cmd := h.command(ctx, args...)
	cmd.Env = append(cmd.Env, "SCHOOL_SERVERS=")
	d := &driver{}
	if d.term, d.err = termtest.Start(cmd, 120, 40); d.err == nil {
		d.pid = cmd.Process.Pid
	}
	return d
}

func (d *driver) await(text string) (at time.Time) {
	if d.err == nil {
		at, d.err = d.term.Await(text)
	}
	return at
}

func (d *driver) press(key, shows string) (took time.Duration) {
	if d.err == nil {
		time.Sleep(keyGap)
		took, d.err = d.term.Type(key, shows)
	}
	return took
}

// awaitHome waits until the map, what needs the user and each student's trend are all drawn.
func (d *driver) awaitHome() time.Time {
	d.await("solved / tried")
	return d.await("over time")
}

// tour times keys that visit every screen, open the palette and move in the list of attempts.
func (d *driver) tour(newest int) (times []float64) {
	row := func(n int) string { return fmt.Sprintf("▸ %6d ", newest-n) }
	for range keyRounds {
		for _, digit := range "3412" {
			times = append(times, milliseconds(d.press(string(digit), "["+string(digit)+" ")))
		}
		times = append(times, milliseconds(d.press(":", "Commands")))
		d.press("all attempts\r", row(0))
		for i, n := range []int{1, 2, 3, 0} {
			times = append(times, milliseconds(d.press("jjjg"[i:i+1], row(n))))
		}
	}
	return times
}

// ticks is the CPU time so far, in hundredths of a second.
func (d *driver) ticks() float64 { return d.procField("stat", ")", 11) + d.procField("stat", ")", 12) }

// procField reads the nth number after mark in one of the process's /proc files.
func (d *driver) procField(file, mark string, n int) (value float64) {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", d.pid, file))
	if _, rest, _ := strings.Cut(string(text), mark); err == nil && d.err == nil {
		value, err = strconv.ParseFloat(append(strings.Fields(rest), make([]string, n+1)...)[n], 64)
	}
	d.err = errors.Join(d.err, err)
	return value
}

func (d *driver) quit() error {
	if d.term == nil {
		return d.err
	}
	defer d.term.Close()
	if d.err != nil {
		return d.err
	}
	return d.term.Quit("\x03\x03") // the first asks, if work is running
}
