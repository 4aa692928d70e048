package tui

// sessionKeys are Session's lines of the key table.
func sessionKeys() []binding {
	return []binding{
		bind(sessionTitle, "c", "continue", "Continue a run that was cancelled or stopped", func(r *root) { r.session.enqueue(r.session.stopped()) }).
			guarded(func(r *root) string {
				return when(r.session.stopped() == nil, "No run has stopped in this session. Starting an earlier one again resumes it.")
			}),
		bind(sessionTitle, "l", "live task", "Type a task for the project in this folder", func(r *root) { r.runForm.openLive() }).guarded(sessionBusy),
		bind(sessionTitle, "n", "new run", "Pick a student and a course's tasks, and start", func(r *root) { r.runForm.open("") }).guarded(sessionBusy),
		cancelRunKey(sessionTitle),
		bind(sessionTitle, "v", "review", "Review the staged changes, a patch or commits", func(r *root) { r.runForm.askToReview() }).guarded(sessionBusy),
		bind(sessionTitle, "C", "", "Clear the runs that have ended; their attempts stay stored", func(r *root) { r.session.clear() }).
			guarded(func(r *root) string { return when(r.session.count((*run).ended) == 0, "No run has ended.") }),

		bind(inQuestion, "y", "yes", "Answer yes", func(r *root) { r.session.answer(r.session.question(), true) }).
			guarded(func(r *root) string {
				return when(len(r.session.question().Edit) > 0, "Press e to open the editor, or n to decline.")
			}),
		bind(inQuestion, "e enter", "edit", "Open the task in VISUAL or EDITOR", func(r *root) { r.session.edit(r.session.question()) }).
			guarded(func(r *root) string { return when(len(r.session.question().Edit) == 0, "Answer with y or n.") }),
		bind(inQuestion, "n", "no", "Answer no, or decline the task", func(r *root) { r.session.answer(r.session.question(), false) }),
		cancelRunKey(inQuestion),
	}
}

func cancelRunKey(scope string) binding {
	return bind(scope, "x", "cancel", "Cancel the run in sight, or take it off the queue", func(r *root) {
		if !r.session.cancel() {
			r.newestJob().Cancel()
		}
	}).guarded(func(r *root) string { return when(r.newestJob() == nil, "Nothing is running.") })
}
