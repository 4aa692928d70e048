package backend

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"agentschool/model"
)

var engram = kind{
	program: "engram",
	needs:   map[string][]string{"mem_save": {"title", "content"}, "mem_search": {"query"}},
	prepare: func(p place) (launch, error) {
		// It saves only to a project that its folder names or that it knows already.
		settings, _ := json.Marshal(map[string]string{"project_name": engramProject(p)})
		return launch{server: []string{"mcp"}, env: []string{"ENGRAM_PROJECT=" + engramProject(p)}}, p.write(".engram/config.json", settings)
	},
}

func engramProject(p place) string { return "school-" + p.project }

// Save gives Engram an episode of a database. Saving it again replaces it.
func (b *Backend) Save(ctx context.Context, database string, e model.Episode) error {
	return b.ask(ctx, e.Project, model.Workspace{}, func(ctx context.Context, s *session) error {
		key := fmt.Sprintf("episode/%s/%d", database, e.ID)
		_, err := s.call(ctx, "mem_save", map[string]any{
			"title": fmt.Sprintf("%s: %s on %s, try %d", key, e.Student, e.TaskInfo.ID, e.Try), "content": e.Text,
			"topic_key": key, "type": "discovery", "project": engramProject(*s.place), "capture_prompt": false,
		})
		return err
	})
}

// Recall returns the ids of a database's episodes that Engram finds for any of some words, the best first.
// Whatever else it remembers is passed over, since that may tell of a task's fix.
func (b *Backend) Recall(ctx context.Context, database, project string, words []string) (ids []int64, err error) {
	err = b.ask(ctx, project, model.Workspace{}, func(ctx context.Context, s *session) (err error) {
		ids, err = recall(ctx, s, database, words...)
		return err
	})
	return ids, err
}

func recall(ctx context.Context, s *session, database string, words ...string) (ids []int64, _ error) {
	const mostResults, mostQueries = 20, 8
	queries := words[:min(len(words), mostQueries)] // an older Engram wants every word of a query
	if s.takes("mem_search", "match_mode") && len(words) > 0 {
		queries = []string{strings.Join(words, " ")}
	}
	key := regexp.MustCompile(`episode/` + regexp.QuoteMeta(database) + `/(\d+)`)
	votes := map[int64]int{}
	for _, query := range queries {
		text, err := s.call(ctx, "mem_search", map[string]any{"query": query, "match_mode": "any", "limit": mostResults, "project": engramProject(*s.place)})
		if err != nil && !strings.Contains(text, "unknown_project") { // which it says until the first save
			return nil, err
		}
		seen := map[int64]bool{}
		for _, match := range key.FindAllStringSubmatch(text, -1) {
			if id, err := strconv.ParseInt(match[1], 10, 64); err == nil && !seen[id] {
				if seen[id], votes[id] = true, votes[id]+1; votes[id] == 1 {
					ids = append(ids, id)
				}
			}
		}
	}
	slices.SortStableFunc(ids, func(a, b int64) int { return votes[b] - votes[a] })
	return ids, nil
}
