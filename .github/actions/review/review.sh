#!/usr/bin/env bash
set -euo pipefail
if [ -z "$REVIEW_BASE" ]; then
  echo '::error::This event has no pull request, so give the action its "base" input.'
  exit 2
fi
args=(--format github "--max-time=$REVIEW_MAX_TIME" "--same-behaviour=$REVIEW_SAME_BEHAVIOUR" "--statement=$REVIEW_STATEMENT")
set -f
for critic in $REVIEW_CRITICS; do
  args+=("--critic=$critic")
done
exec school review "${args[@]}" -- "$REVIEW_BASE..$REVIEW_HEAD"
