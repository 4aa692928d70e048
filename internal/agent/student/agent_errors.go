package student

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentschool/internal/host/sandbox"
)

const (
	limitWords = `(?:claude (?:ai )?)?(?:usage|rate|session|weekly|daily|\d+-hour)[ _]limit(?: (?:reached|exceeded)|_error)|you(?:['’]ve| have) (?:hit|reached|exceeded|exhausted) your [\w -]*(?:limit|quota)|` +
		`quota exceeded|resource_exhausted|(?:429 )?too many requests|(?:your )?credit balance is too low|litellm\.RateLimitError|the api provider has rate limited you`
	loginWords = `invalid api key|not logged in|please (?:run /login|log ?in|sign in)|(?:your )?(?:oauth |access |refresh )?(?:token|login|session) (?:has )?(?:expired|been revoked|could not be refreshed)|` +
		`authentication(?:_error| failed| required)|401 unauthorized|litellm\.AuthenticationError|the api provider is not able to authenticate you|please set an auth method|` +
		`incorrect api key|api key not valid|when using (?:gemini api|vertex ai), you must specify|missing environment variable`
	outageWords = `overloaded(?:_error)?|service unavailable|internal server error|bad gateway|gateway time-?out|unable to connect to api|request timed out`
)

var (
	limitSaid  = regexp.MustCompile(`(?i)` + limitWords + `|insufficient_quota|spend limit|out of (?:extra )?usage`)
	loginSaid  = regexp.MustCompile(`(?i)` + loginWords)
	outageSaid = regexp.MustCompile(`(?i)` + outageWords + `|connection|cannot connect|unable to connect|econn|enotfound|fetch failed|socket|` +
		`stream (?:disconnected|idle|closed|ended)|error sending request|high demand|at capacity|server[ _]error|terminated`)
	statusSaid = regexp.MustCompile(`(?i)(?:status|error|code)\W{1,4}([45]\d\d)\b|\(([45]\d\d)\)`)
	// ownLimit matches the errors that an agent brings on itself, after which its work is graded.
	ownLimit = regexp.MustCompile(`(?i)too long|context ?(?:window|length|limit|overflow)|max\w*[ _](?:\w+ )*(?:turns|budget)|output token|loop detected`)
	// providerLine matches only at the start of a line, to tell an agent's own error from its remarks about code.
	providerLine = regexp.MustCompile(`(?im)^(?:\[?(?:api )?error\]?:? *(?:\d{3} )?)?(` + limitWords + `|` + loginWords + `|` + outageWords + `|litellm\.\w+Error)\b.*(?:\n.*)?`)

	resetEpoch = regexp.MustCompile(`\|(\d{10})\b`)
	resetIn    = regexp.MustCompile(`(?i)(?:again|retry|resets?) (?:in|after) ((?:[\d.]+ ?[a-z]+,? ?(?:and )?)+)`)
	resetPart  = regexp.MustCompile(`(?i)([\d.]+) ?(ms|[dhms])`)
	resetAt    = regexp.MustCompile(`(?i)(?:again|resets?)(?: at| on)? (?:([a-z]{3})[a-z]* (\d{1,2})(?:st|nd|rd|th)?,?(?: (\d{4}),?)?(?: at)? )?` +
		`(\d{1,2})(?::(\d\d))?[ \x{202f}]?([ap])m(?: \(([\w/+-]+)\))?`)
)

// providerError finds a provider's error message in the last lines of plain output. It ignores text that also
// appears in the prompt or the code.
func providerError(lastLines string, job sandbox.AgentJob) string {
	for _, m := range providerLine.FindAllStringSubmatch(lastLines, -1) {
		holds := func(text string) bool { return strings.Contains(strings.ToLower(text), strings.ToLower(m[1])) }
		if !holds(job.Prompt) && !slices.ContainsFunc(job.Workspace.Paths(), func(path string) bool {
			file, err := job.Workspace.Read(path)
			return err == nil && holds(string(file.Data))
		}) {
			return strings.ReplaceAll(m[0], "\n", " ")
		}
	}
	return ""
}

// statusIn returns the HTTP status in an error message, or 0.
func statusIn(complaint string) (status int) {
	if m := statusSaid.FindStringSubmatch(complaint); m != nil {
		status, _ = strconv.Atoi(m[1] + m[2]) // one of them is three digits
	}
	return status
}

// pause is why an agent cannot work now.
type pause struct {
	said  string
	cause cause
	until time.Time // when to try again
	login string    // the hash of its login files when it stopped
}

type cause int

const (
	usageLimit cause = iota
	loggedOut
	outage
)

// Retry delays for when the provider gives no time. A refused request costs nothing.
const (
	limitRetry  = 5 * time.Minute
	loginRetry  = time.Minute
	outageRetry = time.Minute
)

// readPause parses an error message about a usage limit, a login or an outage. It returns nil for any other error.
// If the message names no time, hint may.
func readPause(complaint, hint string, now time.Time) *pause {
	until := func(otherwise time.Duration) time.Time {
		for _, said := range []string{complaint, hint} {
			if named := resetTime(said, now); named.After(now) {
				return named
			}
		}
		return now.Add(otherwise)
	}
	switch status := statusIn(complaint); {
	case limitSaid.MatchString(complaint) || status == 429 || status == 402:
		return &pause{said: complaint, cause: usageLimit, until: until(limitRetry)}
	case loginSaid.MatchString(complaint) || status == 401 || status == 403:
		return &pause{said: complaint, cause: loggedOut, until: now.Add(loginRetry)}
	case status >= 500 || status == 408 || status == 0 && outageSaid.MatchString(complaint):
		return &pause{said: complaint, cause: outage, until: until(outageRetry)}
	}
	return nil
}

// resetTime reads when a limit ends, or else returns now.
func resetTime(said string, now time.Time) time.Time {
	number := func(digits string) int {
		n, _ := strconv.Atoi(digits) // a missing number counts as zero
		return n
	}
	if m := resetEpoch.FindStringSubmatch(said); m != nil {
		return time.Unix(int64(number(m[1])), 0)
	}
	if m := resetAt.FindStringSubmatch(said); m != nil {
		if zone, err := time.LoadLocation(m[7]); err == nil && m[7] != "" {
			now = now.In(zone)
		}
		hour := number(m[4]) % 12
		if strings.EqualFold(m[6], "p") {
			hour += 12
		}
		month, years, days := now.Month(), 0, 1
		if named, err := time.Parse("Jan", m[1]); err == nil {
			month, years, days = named.Month(), 1, 0
		}
		at := time.Date(cmp.Or(number(m[3]), now.Year()), month, cmp.Or(number(m[2]), now.Day()), hour, number(m[5]), 0, 0, now.Location())
		// Assume tomorrow, or next year for a date, only if the time is well past.
		if past := now.Sub(at); m[3] == "" && past > time.Hour && (days == 1 || past > 48*time.Hour) {
			at = at.AddDate(years, 0, days)
		}
		return at
	}
	if m := resetIn.FindStringSubmatch(said); m != nil {
		units := map[string]time.Duration{"d": 24 * time.Hour, "h": time.Hour, "m": time.Minute, "s": time.Second, "ms": time.Millisecond}
		for _, part := range resetPart.FindAllStringSubmatch(m[1], -1) {
			n, _ := strconv.ParseFloat(part[1], 64)
			now = now.Add(time.Duration(n * float64(units[strings.ToLower(part[2])])))
		}
	}
	return now
}
