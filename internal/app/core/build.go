package core

import (
	"crypto/rand"
	"fmt"
	"os"
	"sync"
)

// Build identifies this copy of the program, for results that another build must not reuse.
var Build = sync.OnceValue(func() string {
	self, _ := os.Executable() // Stat fails then
	info, err := os.Stat(self)
	if err != nil {
		return rand.Text()
	}
	return fmt.Sprint(self, info.Size(), info.ModTime().UnixNano())
})
