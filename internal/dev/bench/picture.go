package main

import (
	"context"
	"fmt"
	"html"
	"os"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
)

const (
	pictureFile                 = "docs/dashboard.svg"
	pictureColumns, pictureRows = 108, 32
	frameTime                   = 200 * time.Millisecond
)

// takePicture plays the recording in a terminal, ends on Home, and writes what the terminal showed as an animated SVG.
func (s *session) takePicture(ctx context.Context) error {
	h, err := s.newHome(ctx)
	if err != nil {
		return err
	}
	d := h.openDashboard(ctx, "demo")
	if d.err == nil {
		d.err = d.term.Resize(pictureColumns, pictureRows)
	}
	d.await("[2 Work]")
	var frames [][]string
	film := func(done func(screen string, since time.Duration) bool) {
		for began := time.Now(); d.err == nil && ctx.Err() == nil; {
			time.Sleep(frameTime)
			screen := d.term.Styled()
			if frames = append(frames, strings.Split(strings.ReplaceAll(screen, "\r", ""), "\n")); done(ansi.Strip(screen), time.Since(began)) {
				return
			}
		}
	}
	linger := func(_ string, since time.Duration) bool { return since > 5*time.Second }
	film(func(screen string, since time.Duration) bool {
		return strings.Contains(screen, "play again") || since > 5*time.Minute
	})
	film(linger)
	d.press("1", "solved / tried")
	film(linger)
	if err := d.quit(); err != nil {
		return err
	}
	svg := animate(frames)
	fmt.Printf("  wrote %s: %s, %d KiB\n", pictureFile, time.Duration(len(frames))*frameTime, len(svg)>>10)
	return os.WriteFile(pictureFile, []byte(svg), 0o644)
}

const cellWidth, cellHeight, margin = 8.43, 16.3, 12.0

// animate draws each different line of the frames once, and shows it whenever it was on the screen.
// A viewer that cannot animate shows the last frame.
func animate(frames [][]string) string {
	type line struct {
		row  int
		text string
	}
	var lines []line
	shown := map[line][]bool{}
	for at, frame := range frames {
		for row, text := range frame {
			l := line{row, text}
			if shown[l] == nil {
				lines, shown[l] = append(lines, l), make([]bool, len(frames))
			}
			shown[l][at] = true
		}
	}
	var b strings.Builder
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %.0f %.0f" width="%.0[1]f" font-size="14" font-family="Menlo, 'DejaVu Sans Mono', Consolas, monospace" fill="#d7dae0">`+
		"\n"+`<rect width="100%%" height="100%%" rx="8" fill="#16181d"/>`+"\n", pictureColumns*cellWidth+2*margin, pictureRows*cellHeight+2*margin)
	visibility := map[bool]string{true: "visible", false: "hidden"}
	for _, l := range lines {
		var values, times []string
		for at, on := range shown[l] {
			if at == 0 || on != shown[l][at-1] {
				values, times = append(values, visibility[on]), append(times, fmt.Sprintf("%.4f", float64(at)/float64(len(frames))))
			}
		}
		fmt.Fprintf(&b, `<text y="%.1f" visibility="%s">%s<animate attributeName="visibility" calcMode="discrete" values="%s" keyTimes="%s" dur="%.1fs" repeatCount="indefinite"/></text>`+"\n",
			margin+(float64(l.row)+0.8)*cellHeight, visibility[shown[l][len(frames)-1]], spans(l.text), strings.Join(values, ";"), strings.Join(times, ";"),
			(time.Duration(len(frames)) * frameTime).Seconds())
	}
	return b.String() + "</svg>\n"
}

// colours has those that the dashboard uses, by their parameters in an escape sequence.
var colours = map[string]string{"31": "#f0646e", "32": "#8ccd78", "35": "#c678dd", "36": "#56becd", "38:5:172": "#e5a13c"}

// spans draws a styled line. Each piece of text starts at its own column, so that a font's widths cannot add up to a drift.
func spans(styled string) string {
	var b strings.Builder
	column, colour, bold, faint, tinted := 0, "", false, false, false
	for i, part := range strings.Split(styled, "\x1b[") {
		if i > 0 {
			var codes string
			codes, part, _ = strings.Cut(part, "m")
			for code := range strings.SplitSeq(strings.NewReplacer("38;5;", "38:5:", "48;5;", "48:5:").Replace(codes), ";") {
				if code == "" || code == "0" || code == "39" || colours[code] != "" {
					colour = colours[code]
				}
				tinted = strings.HasPrefix(code, "48") || tinted && code != "" && code != "0" && code != "49"
				reset := code == "" || code == "0" || code == "22"
				bold, faint = code == "1" || bold && !reset, code == "2" || faint && !reset
			}
		}
		style := attribute(colour != "", "fill", colour) + attribute(bold, "font-weight", "bold") + attribute(faint, "fill-opacity", ".5")
		if tinted { // only spaces are
			part, style = strings.ReplaceAll(part, " ", "█"), attribute(true, "fill-opacity", ".08")
		}
		for piece := range strings.SplitAfterSeq(part, "  ") {
			if text := strings.TrimSpace(piece); text != "" {
				x := margin + cellWidth*float64(column+len(piece)-len(strings.TrimLeft(piece, " ")))
				fmt.Fprintf(&b, `<tspan x="%.1f"%s>%s</tspan>`, x, style, html.EscapeString(text))
			}
			column += ansi.StringWidth(piece)
		}
	}
	return b.String()
}

func attribute(set bool, name, value string) string {
	if !set {
		return ""
	}
	return fmt.Sprintf(" %s=%q", name, value)
}
