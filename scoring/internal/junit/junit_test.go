package junit_test

import (
	"testing"

	"agentschool/model"
	"agentschool/scoring/internal/junit"
	"agentschool/scoring/internal/run"
)

const sentinels = `<testcase classname="s" name="up"/><testcase classname="s" name="down"><failure/></testcase>`

func read(cases string) run.Report {
	explain := func(text string) run.Problem { return run.Problem{Text: text} }
	return junit.Read([]byte("<testsuites><testsuite>"+cases+"</testsuite></testsuites>"), run.Sentinels{Pass: "up", Fail: "down"}, explain)
}

func TestBytesThatXMLForbids(t *testing.T) {
	report := read(sentinels + "<testcase classname=\"c\" name=\"a [b]\"><failure>\x1b[1mx\x00&#27;&#x1B;\uffff&#10;y</failure></testcase>")
	if got := report.Result("c::a [b]"); got.Status != model.Failed || got.Problem.Text != "x\ny" {
		t.Errorf("got %+v", got)
	}
}

func TestATestPassesExactlyOnce(t *testing.T) {
	const pass = `<testcase classname="c" name="a"/>`
	if !read(sentinels + pass).Passed("c::a") {
		t.Error("one pass did not count")
	}
	for _, other := range []string{pass, `<testcase classname="c" name="a"><error/></testcase>`} {
		if read(sentinels+pass+other).Passed("c::a") || read(sentinels+other+pass).Passed("c::a") {
			t.Errorf("passed beside %s", other)
		}
	}
}

func TestReportsThatAreNotBelieved(t *testing.T) {
	for _, cases := range []string{"", sentinels + "<testcase", `<testcase name="up"/><testcase name="down"/>`} {
		if read(cases).Fatal == nil {
			t.Errorf("believed %q", cases)
		}
	}
}
