#!/bin/sh
# Stands in for a `ptxas` that dies without a message on one instruction.
if [ "$1" = --help ]; then
  echo "'sm_80'"
  exit 0
fi
for input; do :; done
while read -r line; do
  case $line in *'crash.13;'*) exit 139 ;; esac
done <"$input"
