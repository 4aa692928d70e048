package hook

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/renameio/v2"

	"agentschool/internal/host/repo"
	"agentschool/model"
)

// keep is how long a note outlasts its conversation's last turn.
const keep = 7 * 24 * time.Hour

// origin says how much is known of the files as they were when a turn began.
type origin string

const (
	unseen  origin = ""        // no prompt was seen, so all uncommitted work counts
	noted   origin = "noted"   // Start has them
	guessed origin = "guessed" // a prompt was seen, but not these files; only those that the agent named count
)

// Note is what is remembered of one conversation in one working tree. A turn lasts from a prompt until the agent may stop.
type Note struct {
	Root    string `json:"root"`
	Request string `json:"request,omitempty"`
	// Began is when the turn began, and Offset the size of the transcript then.
	Began      time.Time       `json:"began"`
	Transcript string          `json:"transcript,omitempty"`
	Offset     int64           `json:"offset,omitempty"`
	Origin     origin          `json:"origin,omitempty"`
	Start      repo.Checkpoint `json:"start"`
	// Open is set while the agent has the turn. It stays set if the user interrupts, since no hook runs then.
	Open bool `json:"open,omitempty"`
	// Stamp is that of the last state in which there was nothing left to review. AtStart is set if Start is that state.
	Stamp   string `json:"stamp,omitempty"`
	AtStart bool   `json:"at_start,omitempty"`

	// Reviewed holds the hashes of the edits that were reviewed in this turn.
	Reviewed []string `json:"reviewed,omitempty"`
	// Piece is the piece of work that failed and has not been fixed, if any. SentBack counts its blocks.
	Piece    int64 `json:"piece,omitempty"`
	SentBack int   `json:"sent_back,omitempty"`
	// Unfixed holds the pieces that earlier turns left failing.
	Unfixed []int64 `json:"unfixed,omitempty"`
	// Parting is what to tell the user if the agent stops without another change.
	Parting string `json:"parting,omitempty"`
	// Told holds the hashes of the notes that are said once in a conversation.
	Told []string `json:"told,omitempty"`

	file string
}

// Once returns text the first time in a conversation, and after that nothing.
func (n *Note) Once(text string) string {
	if slices.Contains(n.Told, model.Hash(text)) {
		return ""
	}
	n.Told = append(n.Told, model.Hash(text))
	return text
}

func (n *Note) save() error {
	data, err := json.Marshal(n)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(n.file), 0o700)
	}
	if err != nil {
		return err
	}
	// A note that a power cut damages is read as missing, so there is no need to wait for the disk.
	temp, err := renameio.TempFile(filepath.Dir(n.file), n.file)
	if err != nil {
		return err
	}
	defer temp.Cleanup() //nolint:errcheck // the file is gone once it is renamed
	if _, err := temp.Write(data); err != nil {
		return err
	}
	return os.Rename(temp.Name(), n.file)
}

// Notes is the folder of notes, each named CONVERSATION-PROJECT.json.
type Notes string

// NotesIn returns the notes in a data folder.
func NotesIn(dataDir string) Notes { return Notes(filepath.Join(dataDir, "conversations")) }

func conversationID(e Event) string { return model.Hash([]string{e.Agent, e.Session})[:16] }

// load returns a conversation's note on a project, or a new one.
func (dir Notes) load(e Event, p repo.Project) *Note {
	name := conversationID(e) + "-" + p.ID() + ".json"
	if found := dir.matching(name); len(found) > 0 {
		return found[0]
	}
	return &Note{Root: p.Root, file: filepath.Join(string(dir), name)}
}

func (dir Notes) matching(pattern string) (notes []*Note) {
	names, _ := fs.Glob(os.DirFS(string(dir)), pattern) // our patterns are valid
	for _, name := range names {
		n := &Note{file: filepath.Join(string(dir), name)}
		if data, err := os.ReadFile(n.file); err == nil && json.Unmarshal(data, n) == nil {
			notes = append(notes, n)
		}
	}
	return notes
}

// Trees lists the stored trees that unfinished turns need.
func (dir Notes) Trees() (trees []string) {
	for _, n := range dir.matching("*.json") {
		if n.Open && n.Start.Content != "" {
			trees = append(trees, n.Start.Content)
		}
	}
	return trees
}

func (dir Notes) expire() {
	files, _ := os.ReadDir(string(dir))
	for _, file := range files {
		if info, err := file.Info(); err == nil && time.Since(info.ModTime()) > keep {
			_ = os.Remove(filepath.Join(string(dir), file.Name())) // a later conversation tries again
		}
	}
}

// overlapping returns the notes of the other conversations that worked in the same tree during n's turn.
func (dir Notes) overlapping(n *Note) []*Note {
	return slices.DeleteFunc(dir.matching("*-"+repo.Project{Root: n.Root}.ID()+".json"), func(other *Note) bool {
		info, err := os.Stat(other.Transcript)
		return other.file == n.file || err != nil || info.ModTime().Before(n.Began.Add(-time.Second)) // a file's clock is coarse
	})
}
