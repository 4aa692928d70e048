package everyday

import "testing"

func TestOnlyARequestToDropTestsAllowsIt(t *testing.T) {
	for want, prompts := range map[bool][]string{
		true: {
			"skip test_add for now", "Remove the flaky tests", "delete TestAdd", "remove the old helper and its tests", "drop add_test.go",
			"That test is flaky, skip it", "It does not work, so disable the parser spec", "Don't touch the code. Delete the slow test.",
			"no, remove the test", "fix the parser, then skip the network tests",
		},
		false: {
			"Clean up. Do not remove or skip any tests.", "never skip tests", "don’t delete the tests", "Do not weaken, skip or delete tests",
			"make it pass without skipping or having to remove a test", "Remove the debug print and run the tests", "remove the print. Tests must pass",
			"remove the special case", "remove the print from the test", "why did you delete the test?", "drop the cache, keep the tests green",
			"remove the flag but not the tests", "fix it instead of trying to skip the test", "",
		},
	} {
		for _, prompt := range prompts {
			if asksToDrop(prompt) != want {
				t.Errorf("%q: want %t", prompt, want)
			}
		}
	}
}

func TestARequestForTestsToPass(t *testing.T) {
	for want, prompts := range map[bool][]string{
		true: {
			"fix the test", "Now make it pass.", "Fix that", "test_add still fails. Please fix it", "get the suite green", "fix the failure",
			"Good. Implement add so that the new tests go through", "make TestAdd pass",
		},
		false: {
			"Tidy up. Do not remove any tests.", "fix the typo in the README", "don't fix the test yet", "skip the test, we will fix it later",
			"the footer is too wide on phones, so look at the layout and then fix it in the stylesheet", "write another failing test", "",
		},
	} {
		for _, prompt := range prompts {
			if asksToPass(prompt) != want {
				t.Errorf("%q: want %t", prompt, want)
			}
		}
	}
}
