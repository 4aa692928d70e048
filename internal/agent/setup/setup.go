// Package setup finds the models that a machine can reach, and proposes a student and a critic.
package setup

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"agentschool/internal/agent/llm"
	"agentschool/internal/config"
)

// Survey lists the servers, keys and agents that were found, and the possible configurations.
type Survey struct {
	Found []string `json:"found"`
	// Offers has the recommended offer first. The offer that needs no model is always last.
	Offers []Offer `json:"offers"`
	Advice string  `json:"advice,omitempty"`
	// Models lists every model that was found, for a user who wants none of the offers.
	Models []Model `json:"models"`
}

// Offer is a student with its critics.
type Offer struct {
	Title   string   `json:"title"`
	Student string   `json:"student"`
	Critics []string `json:"critics"`
	// Pull names the models that the Ollama at PullFrom has yet to download.
	Pull     []string                  `json:"pull,omitempty"`
	PullFrom string                    `json:"-"`
	Students map[string]config.Student `json:"-"`
}

// Look asks the servers at these addresses, and the providers whose key is set, what they serve. It also looks for
// agents. cache is the folder for the catalogue of prices.
func Look(ctx context.Context, addresses []string, cache string) Survey {
	servers := llm.Discover(ctx, addresses)
	listings, catalogue := list(ctx, providers(servers), cache)
	s := propose(servers, listings, catalogue)
	if len(s.Found) == 0 && len(addresses) > 0 {
		s.Found = []string{"No API key is set, and no model server answers at " + strings.Join(addresses, ", ")}
	}
	s.addAgents()
	if _, err := exec.LookPath("ollama"); err == nil && s.Advice != "" {
		s.Advice = "Ollama is installed but not running. Start it with `ollama serve`, then try again."
	}
	return s
}

func propose(servers []llm.Server, listings []listing, catalogue llm.Catalogue) Survey {
	s := Survey{Found: []string{}, Models: []Model{}}
	var installed, hosted []option
	ollama := ""
	for _, server := range servers {
		s.Found = append(s.Found, describe(server))
		installed = append(installed, served(server)...)
		if server.Provider == "ollama" {
			ollama = cmp.Or(ollama, server.BaseURL)
		}
	}
	for _, l := range listings {
		if s.Found = append(s.Found, l.describe()); l.Remote() {
			hosted = append(hosted, l.options(catalogue)...)
		} else {
			installed = append(installed, l.options(nil)...)
		}
	}
	slices.SortStableFunc(installed, func(a, b option) int {
		return cmp.Or(b.fitness()-a.fitness(), cmp.Compare(b.listed.Size, a.listed.Size))
	})
	s.addModels(slices.Concat(installed, hosted))
	downloads := pullable(ollama, installed)
	if len(installed) > 0 {
		student := installed[0]
		for _, critics := range [][]option{installed, downloads, hosted} {
			if critic, ok := otherFamily(student, critics); ok {
				s.Offers = append(s.Offers, offer(student, critic))
			}
		}
		s.Offers = append(s.Offers, offer(student))
	}
	if len(downloads) == len(recommended) {
		s.Offers = append(s.Offers, offer(downloads[0], downloads[1]))
	}
	if len(hosted) > 0 {
		if critic, ok := otherFamily(hosted[0], slices.Concat(hosted, installed)); ok {
			s.Offers = append(s.Offers, offer(hosted[0], critic))
		}
		s.Offers = append(s.Offers, offer(hosted[0]))
	}
	s.Offers = append(s.Offers, Offer{Title: "baseline works and prober reviews; neither is a model", Student: "baseline", Critics: []string{"prober"}})
	if ollama == "" && len(installed) == 0 {
		s.Advice = "To run models on this machine, install Ollama with `" + installCommand() + "`, then try again."
	}
	return s
}

func installCommand() string {
	if runtime.GOOS == "darwin" {
		return "brew install ollama"
	}
	return "curl -fsSL https://ollama.com/install.sh | sh"
}

func describe(server llm.Server) string {
	names := make([]string, len(server.Models))
	for i, m := range server.Models {
		names[i] = m.Name
	}
	kind := "An OpenAI-compatible server"
	if server.Provider == "ollama" {
		kind = "Ollama"
	}
	return fmt.Sprintf("%s at %s has %s", kind, server.BaseURL, cmp.Or(strings.Join(names, ", "), "no chat model"))
}

// Accept downloads what an offer lacks, and then writes it into the config file.
func Accept(ctx context.Context, o Offer, configFile string, progress func(status string, done, total int64)) error {
	for _, name := range o.Pull {
		err := llm.Pull(ctx, o.PullFrom, name, func(status string, done, total int64) { progress(name+": "+status, done, total) })
		if err != nil {
			return fmt.Errorf("%w\nNothing was changed. Try again, or choose an offer that needs no download", err)
		}
	}
	return config.Save(configFile, config.Choice{Student: o.Student, Critics: o.Critics, Students: o.Students})
}

// addAgents adds an offer for each coding agent on PATH, just before the last offer, which needs no model.
func (s *Survey) addAgents() {
	for _, name := range slices.Sorted(maps.Keys(config.Presets)) {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		s.Found = append(s.Found, fmt.Sprintf("The agent %s is at %s", name, path))
		s.Offers = slices.Insert(s.Offers, len(s.Offers)-1, Offer{
			Title:   name + " works and prober reviews; your code goes to the model that it uses",
			Student: name, Critics: []string{"prober"},
		})
	}
}
