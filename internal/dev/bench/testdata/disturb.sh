#!/bin/sh
# Takes the program $1 through a day's work. Each command first meets a full disk, is then killed at several moments, and
# then runs to its end. Run it in an empty folder, in a mount namespace of its own.
set -eu
school=$1 top=$PWD
mkdir disk project
mount -t tmpfs -o size=24m none disk
export SCHOOL_HOME="$top/disk/home" SCHOOL_SERVERS=
refused=0 killed=0

# disturb ARGUMENT... ends with the command's ordinary run, whose exit status it returns.
disturb() {
  for room in 0 20000 70000 200000; do
    head -c "$room" /dev/zero >"$top/disk/room"
    cat /dev/zero >"$top/disk/filler" 2>/dev/null || rm "$top/disk/room"
    "$school" "$@" <"$top/event" >"$top/said" 2>&1 || refused=$((refused + 1))
    rm "$top/disk/filler"
    if grep -q '^panic\|^goroutine ' "$top/said"; then cat "$top/said" && exit 1; fi
  done
  for delay in 0.02 0.03 0.04 0.06 0.1 0.2 0.4 0.8; do
    timeout -s KILL "$delay" "$school" "$@" <"$top/event" >/dev/null 2>&1 || [ $? != 137 ] || killed=$((killed + 1))
  done 2>/dev/null
  "$school" "$@" <"$top/event" >"$top/said" 2>&1
}

# want COUNT PATTERN ARGUMENT... counts the matching lines of a command's JSON.
want() {
  count=$1 pattern=$2
  shift 2
  got=$("$school" "$@" --json | grep -c "$pattern") || true
  [ "$got" = "$count" ] || { echo "school $*: $got lines match $pattern, and $count should" && exit 1; }
}

cd project
printf 'def positive(n):\n    return n < 0\n' >f.py
printf 'import unittest\nfrom f import positive\nclass T(unittest.TestCase):\n    def test_it(self):\n        self.assertTrue(positive(1))\n        self.assertFalse(positive(0))\n' >test_f.py
git init -q && git add -A && git -c user.name=a -c user.email=a@example.com commit -qm Start
echo '{"session_id": "s", "prompt": "tidy positive"}' >../event
{ echo student,task,solved && seq -f s,t%g,1 2000; } >../results.csv
seq -f '{"type":"user","uuid":"u%g","cwd":"'"$PWD"'","sessionId":"s","message":{"content":"Explain f.py"}}' 200 >../talk.jsonl
"$school" status >/dev/null

disturb results import ../results.csv
want 2000 . attempts --student s
disturb history import ../talk.jsonl --yes
want 200 . history list
disturb run 'Fix positive' --student baseline
attempt=$("$school" attempts --student baseline --limit 1 --json | sed 's/{"attempt":\([0-9]*\),.*/\1/')
want 0 '"outcome":"failed"' attempts
disturb apply "$attempt"
python3 -B -m unittest 2>/dev/null
disturb review
disturb undo "$attempt"
git diff --exit-code
disturb hook start
printf 'def positive(n):\n    return 0 < n\n' >f.py
disturb hook stop
want 1 . hook list
"$school" audit >/dev/null
"$school" backup "$top/copy" >/dev/null # which checks every page, index and reference
echo "  $refused commands refused on a full disk, and $killed killed: every record is whole, and imports are stored once"
