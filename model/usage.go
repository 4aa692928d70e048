package model

// Usage is what model calls consumed. A count that the server did not give is
// nil, never zero.
type Usage struct {
	InputTokens  *int     `json:"input_tokens"`
	OutputTokens *int     `json:"output_tokens"`
	CostUSD      *float64 `json:"cost_usd"`
}

// Add sums the counts that are known.
func (u Usage) Add(v Usage) Usage {
	return Usage{add(u.InputTokens, v.InputTokens), add(u.OutputTokens, v.OutputTokens), add(u.CostUSD, v.CostUSD)}
}

func add[N int | float64](a, b *N) *N {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	}
	return new(*a + *b)
}
