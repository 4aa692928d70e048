package widget

// Fill replaces a text field's value.
func (f *Field) Fill(text string) { f.input = NewInput(text) }
