package setup

import (
	"fmt"
	"slices"
	"strings"

	"agentschool/internal/agent/llm"
	"agentschool/internal/config"
)

// recommended lists a small coding model, and then small but capable critics from other families, best first.
var recommended = []llm.Installed{
	{Name: "qwen2.5-coder:3b", Size: 1_900_000_000},
	{Name: "gemma3:4b", Size: 3_300_000_000},
}

type option struct {
	config.Student
	listed   llm.Installed
	hosted   bool
	pullFrom string // the Ollama to download it with, if it is not installed
}

// tooSmall is the size in bytes below which a model can hardly follow instructions.
const tooSmall = 700_000_000

func (o option) fitness() int {
	switch {
	case o.listed.Size > 0 && o.listed.Size < tooSmall:
		return 0
	case strings.Contains(strings.ToLower(o.Model), "code"):
		return 2
	}
	return 1
}

func served(server llm.Server) []option {
	var options []option
	for _, m := range server.Models {
		o := option{Student: config.Student{Model: server.Provider + "/" + m.Name}, listed: m}
		usual := llm.Endpoint{Provider: server.Provider, Model: m.Name}
		found := usual
		found.BaseURL = server.BaseURL
		if found.URL() != usual.URL() {
			o.BaseURL = server.BaseURL
		}
		o.hosted = found.Remote()
		options = append(options, o)
	}
	return options
}

func pullable(ollama string, installed []option) []option {
	if ollama == "" {
		return nil
	}
	var options []option
	for _, o := range served(llm.Server{Provider: "ollama", BaseURL: ollama, Models: recommended}) {
		if !slices.ContainsFunc(installed, func(have option) bool { return have.Model == o.Model }) {
			o.listed.Family, o.pullFrom = llm.Family(o.Model, ""), ollama
			options = append(options, o)
		}
	}
	return options
}

func otherFamily(student option, critics []option) (option, bool) {
	for _, critic := range critics {
		if critic.fitness() > 0 && !critic.listed.Retiring && critic.listed.Family != "" && critic.listed.Family != student.listed.Family {
			return critic, true
		}
	}
	return option{}, false
}

// offer builds an Offer with the first option as the student and the rest as critics.
func offer(options ...option) Offer {
	o := Offer{Students: map[string]config.Student{}}
	var names, notes []string
	var download int64
	for _, member := range options {
		names = append(names, member.Model)
		if member.BaseURL != "" {
			o.Students[member.Model] = member.Student
		}
		if member.pullFrom != "" {
			o.Pull, o.PullFrom = append(o.Pull, strings.TrimPrefix(member.Model, "ollama/")), member.pullFrom
			download += member.listed.Size
		}
	}
	if len(names) == 1 {
		names = append(names, "prober")
	}
	if download > 0 {
		notes = append(notes, fmt.Sprintf("downloads about %.1f GB", float64(download)/1e9))
	}
	if slices.ContainsFunc(options, func(member option) bool { return member.hosted }) {
		notes = append(notes, "your code leaves this machine")
	}
	o.Student, o.Critics = names[0], names[1:]
	verb := " reviews"
	if len(o.Critics) > 1 {
		verb = " review"
	}
	o.Title = strings.Join(append([]string{o.Student + " works and " + strings.Join(o.Critics, " and ") + verb}, notes...), "; ")
	return o
}
