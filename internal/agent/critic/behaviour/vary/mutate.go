package vary

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"agentschool/internal/agent/critic/behaviour/script"
	"agentschool/internal/text/lazy"
)

// Where constants come from, most telling first.
const (
	changed = iota
	nearby
	known
)

// Mutator makes random variants of calls. It is seeded, so the same calls give the same variants.
type Mutator struct {
	script.Dialect
	Bounds
	// Careful avoids large numbers, for code that they slow down.
	Careful bool
	// Targets are the names of the changed functions.
	Targets []string

	random    *rand.Rand
	constants [known + 1]constants
	values    bags // by role, and all under ""
	items     bags // by the list's owner
	members   bags // such as ".add(1)", by type
	guesses   bags // members whose arguments are made up
}

// New returns a Mutator that favours the constants in the changed lines, and then in the code around them.
func New(d script.Dialect, changedCode, nearbyCode string) *Mutator {
	m := &Mutator{Dialect: d, random: rand.New(rand.NewPCG(1, 2)), values: bags{}, items: bags{}, members: bags{}, guesses: bags{}}
	m.constants[changed].read(d, changedCode, m.random)
	m.constants[nearby].read(d, nearbyCode, m.random)
	return m
}

// Intn draws from the Mutator's random numbers.
func (m *Mutator) Intn(n int) int { return m.random.IntN(n) }

func (m *Mutator) chance(oneIn int) bool { return m.random.IntN(oneIn) == 0 }

func pick[T any](m *Mutator, from []T) T { return from[m.random.IntN(len(from))] }

const maxValue = 300 // characters

// Learn keeps the parts of a known call, to put them into others. types has the type of each of its variables.
func (m *Mutator) Learn(s script.Script, types map[string]string) {
	found := sitesOf(s)
	for _, slot := range found.slots {
		if len(slot.Text) <= maxValue && len(s.Variables(slot.Text)) == 0 {
			m.values.add(slot.role, slot.Text)
			m.values.add("", slot.Text)
		}
	}
	for _, l := range found.lists {
		for _, item := range l.Kids {
			if key, _ := item.Entry(); (key != "" || !l.call) && len(item.Text) <= maxValue && len(s.Variables(item.Text)) == 0 {
				m.items.add(l.owner, item.Text)
			}
		}
	}
	for _, leaf := range found.leaves {
		if leaf.Kind == script.Number {
			m.constants[known].numbers.add(leaf.Text)
		} else if leaf.Kind == script.String && len(leaf.Text) <= maxValue {
			_, text := script.Unquote(leaf.Text)
			m.constants[known].strings.add(text)
		}
	}
	for _, statement := range s.Statements {
		_, value := statement.Entry()
		if name := value.Kids[0].Text; types[name] != "" && len(value.Kids) > 1 && len(s.Variables(value.Text)) == 1 {
			m.members.add(types[name], value.Text[len(name):])
		}
	}
}

// Offer adds optional arguments or fields, such as "base=10", by the function or type that takes them, and members by type.
func (m *Mutator) Offer(optional, members map[string][]string) {
	for owner, items := range optional {
		for _, item := range items {
			if !script.IsBlank(item) {
				m.items.add(owner, item)
			}
		}
	}
	for kind, items := range members {
		for _, item := range items {
			// Go's signatures give the types.
			if m.Dialect == script.Go || !strings.Contains(item, "(") || strings.HasSuffix(item, "()") {
				m.members.add(kind, item)
			} else {
				m.guesses.add(kind, item)
			}
		}
	}
}

// Known is a call that ran.
type Known struct {
	script.Script
	// Objects has the type of each object that the call left, by an expression such as "v1" or "result[0]".
	Objects map[string]string
	Results int // how many values it returned
}

// Mutate returns a variant of a call. unusual is set if the variant has a value of a type that no known call has there.
func (m *Mutator) Mutate(k Known) (call string, unusual bool) {
	s := k.Script
	steps := 1 + m.random.IntN(2)*m.random.IntN(4)
	if m.chance(5) {
		call, unusual = m.restate(k)
		s, steps = m.Parse(call), steps-1
	}
	for range steps {
		text, odd := m.step(s)
		s, unusual = m.Parse(text), unusual || odd
	}
	return s.Text, unusual
}

func (m *Mutator) step(s script.Script) (call string, unusual bool) {
	found := sitesOf(s)
	var at *script.Node
	var text string
	switch choice := m.random.IntN(20); {
	case choice < 10 && len(found.leaves) > 0:
		at = pick(m, found.leaves)
		text = m.leaf(at)
		if m.chance(12) && m.Dialect != script.Go { // unlike a slot, a leaf may be a key
			text, unusual = m.unlike(slot{Node: &script.Node{Text: at.Text, Kids: []*script.Node{at}}}), true
		}
	case choice < 13 && len(found.slots) > 0:
		slot := pick(m, found.slots)
		at, text = slot.Node, m.like(slot)
		unusual = slot.in.call && len(m.values.of(slot.role)) == 0 || !slot.in.call && !script.IsBlank(text) && shape(at) != shape(m.Parse(text).Statements[0])
	case choice < 15 && len(found.slots) > 0:
		slot := pick(m, found.slots)
		at, text, unusual = slot.Node, m.unlike(slot), true
	case len(found.lists) > 0:
		l := pick(m, found.lists)
		at = l.Node
		text, unusual = m.list(l)
	default:
		return s.Text, false
	}
	if !m.allow(m.Dialect, withoutKnown(m.Dialect, text, at.Text)) {
		return s.Text, false
	}
	// A name that is used twice, as a key or an option, often means something only while both uses agree.
	if at.Kind == script.String && strings.Count(s.Text, at.Text) > 1 && m.chance(2) {
		return strings.ReplaceAll(s.Text, at.Text, text), unusual
	}
	return s.Replace(at, text), unusual
}

// like returns a value that another call has in the same role, or that a neighbour of the same type has.
func (m *Mutator) like(s slot) string {
	if _, other := pick(m, s.in.Kids).Entry(); m.chance(3) && shape(other) == shape(s.Node) || len(m.values.of(s.role)) == 0 {
		return other.Text
	}
	return pick(m, m.values.of(s.role))
}

// unusualForms turn the value % into one of another type that callers also pass.
var unusualForms = map[script.Dialect]map[byte][]string{
	script.Python: {
		0:   {"None", "None", "[%]", "(%,)", "(%, %)", "0", "''", "[]", "{}", "True", "False", "1.5"},
		'[': {"iter(%)", "iter(%)", "iter([])", "tuple(%)", "set(%)", "collections.deque(%)"},
		'(': {"iter(%)", "list(%)", "()"},
		'{': {"types.MappingProxyType(%)", "collections.OrderedDict(%)", "collections.UserDict(%)", "collections.defaultdict(list, %)"},
		'0': {"float(%)", "str(%)", "float('inf')", "float('-inf')", "float('nan')", "decimal.Decimal('%')", "-0.0"},
		'"': {"%.encode()", "(%, %)", "(%,)", "1"},
	},
	script.JavaScript: {
		0:   {"null", "undefined", "[%]", "0", `""`, "[]", "{}", "true", "false", "() => 1", "new Date(0)"},
		'[': {"new Set(%)", "%.values()", "[undefined]", "[null]"},
		'{': {"Object.create(%)", "Object.assign(Object.create(null), %)", "Object.freeze(%)", "new Map(Object.entries(%))"},
		'0': {"NaN", "Infinity", "-Infinity", "-0", `"%"`, "BigInt(%)"},
		'"': {"new String(%)", "1", "Buffer.from(%)"},
	},
	script.Go: {0: {"nil", "nil", "0", `""`, "true", "1.5", "uint8(1)", "int64(-1)", `[]byte("a")`, "[]interface{}{%}", "map[string]interface{}{}"}},
}

func (m *Mutator) unlike(s slot) string {
	class := s.Text[0]
	switch last := s.Last(); {
	case last.Kind == script.Number:
		class = '0'
	case last.Kind == script.String:
		class = '"'
	case m.Dialect == script.Go && strings.HasPrefix(s.Text, "[]") && len(last.Kids) > 1 && m.chance(2):
		return s.Text + "[:" + strconv.Itoa(len(last.Kids)-1) + "]" // a slice with room to append
	}
	forms := unusualForms[m.Dialect][class]
	if all := m.values.of(""); len(all) > 0 && m.chance(4) {
		return pick(m, all)
	} else if forms == nil || m.chance(2) {
		forms = unusualForms[m.Dialect][0]
	}
	return strings.ReplaceAll(pick(m, forms), "%", s.Text)
}

var keyword = lazy.Regexp(`^\w+=`)

// list adds, drops, repeats or reorders items.
func (m *Mutator) list(l list) (text string, unusual bool) {
	items := script.Texts(l.Kids)
	n, offered := len(items), m.items.of(l.owner)
	loose := l.call && m.Dialect == script.JavaScript || l.Text[0] == '(' && !l.call
	if name, ok := m.constant(namesOf); ok && m.Dialect == script.JavaScript && l.Text[0] != '[' && m.chance(2) {
		// The changed code reads this property, so it may be an option.
		value := pick(m, append([]string{"true", "true", "false", "0", "1", `""`, `"a"`}, m.values.of(name)...))
		if l.call {
			return l.with(append(items, "{"+name+": "+value+"}")...), true
		}
		return l.with(append(items, name+": "+value)...), true
	}
	if more := m.values.of(l.owner + strconv.Itoa(n)); l.call && len(more) > 0 && m.chance(2) {
		return l.with(append(items, pick(m, more))...), false
	}
	if len(offered) > 0 && (n == 0 || m.chance(3) || l.call && m.chance(2)) {
		return m.offer(l, pick(m, offered))
	}
	// Only a call with several like arguments may take any number of them.
	if l.call && !loose && (n < 2 || shape(l.Kids[n-1]) != shape(l.Kids[n-2]) || m.chance(2)) {
		return l.with(slices.DeleteFunc(items, func(item string) bool { return keyword().MatchString(item) && m.chance(2) })...), false
	}
	if n == 0 && !l.call {
		return l.with(pick(m, append([]string{"1", m.Quote(m.fragment(nil))}, m.values.of(l.owner)...))), true
	}
	if n == 0 {
		return l.Text, false
	}
	at, other := m.random.IntN(n), m.random.IntN(n)
	key, value := l.Kids[at].Entry()
	switch choice := m.random.IntN(6); {
	case choice == 0 && !l.call && key == "":
		items = pick(m, sequenceEdges(items, m.chance(2)))
	case choice == 1 && key == "":
		items[at], items[other] = items[other], items[at]
		loose = loose || shape(l.Kids[at]) != shape(l.Kids[other])
	case choice < 4 && key == "":
		items = slices.Insert(items, other, items[at])
		if len(value.Kids) == 1 && slices.Contains([]script.Kind{script.Number, script.String}, value.Last().Kind) && m.chance(2) {
			items[other] = m.leaf(value.Last())
		}
	case choice < 4 && !l.call && (m.Dialect == script.JavaScript || l.Kids[at].Kids[0].Kind == script.String):
		items = append(items, m.Quote(m.text(strings.Trim(key, `"'`)))+": "+value.Text)
	default:
		items, loose = slices.Delete(items, at, at+1), loose || key != "" && !l.call && m.Dialect != script.Go
	}
	return l.with(items...), loose
}

// offer adds an item to a list, in place of any with the same key. An optional argument gets another value than its default.
func (m *Mutator) offer(l list, item string) (text string, unusual bool) {
	parsed := m.Parse(item).Statements[0]
	key, value := parsed.Entry()
	if leaves := sitesOf(m.Parse(value.Text)).leaves; key != "" && len(leaves) == 1 && len(value.Kids) == 1 && m.chance(2) {
		item = item[:value.From] + m.leaf(leaves[0])
	} else if key != "" && value.Text == "None" {
		other := pick(m, []string{"0", "1", "2", "-1", "True", "False", "''", "'a'", "[]", "{}", "str", m.Quote(m.fragment(nil))})
		item, unusual = item[:value.From]+other, true
	}
	kept := slices.DeleteFunc(slices.Clone(l.Kids), func(k *script.Node) bool { own, _ := k.Entry(); return key != "" && own == key })
	return l.with(append(script.Texts(kept), item)...), unusual
}
