#!/usr/bin/env bash
# Compiles the ```cpp and ```c snippets of the named Markdown pages. Errors point at the page's own lines.
#
# A snippet is the body of a function of its own, and its #include lines move to the top. It may use, or declare again,
# the names in prelude.hpp (prelude.h for C), and those that NAME.hpp in this folder adds for the page NAME.md. It sees
# nothing of other snippets. A snippet with `int main(` is a whole program, and gets no prelude.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for page; do
    name=$(basename "$page" .md)
    own_prelude=
    [[ ! -f $here/$name.hpp ]] || own_prelude="#include \"$name.hpp\""
    awk -v stem="$work/$name" -v own_prelude="$own_prelude" '
        /^ *```(c|cpp) *$/ {
            language = /cpp/ ? "cpp" : "c"
            body = "#line " NR + 1 " \"" FILENAME "\"\n"
            includes = ""
            next
        }
        language && /^ *```/ {
            if (body ~ /int main\(/) {
                print includes body >(stem "." NR "." language)
            } else {
                tops[language] = tops[language] includes
                start = language == "c" ? "void snippet_" NR "(void)" : "auto snippet_" NR "()"
                functions[language] = functions[language] start " {\n" body "}\n"
            }
            language = ""
        }
        language && /^ *#include/ { includes = includes $0 "\n"; $0 = "" }
        language { body = body $0 "\n" }
        END {
            if ("c" in tops) print "#include \"prelude.h\"\n" tops["c"] functions["c"] >(stem ".c")
            if ("cpp" in tops)
                print "#include \"prelude.hpp\"\n" own_prelude "\n" tops["cpp"] "namespace page {\n" functions["cpp"] "}" >(stem ".cpp")
        }' "$page"
done

flags=(-fsyntax-only -Wall -Wpedantic -Werror -Wno-unused -I"$here" -I"$here/../../include" -I"$here/../../vulkan/include")
status=0
for unit in "$work"/*; do
    case $unit in
    *.c) cc -std=c99 "${flags[@]}" "$unit" || status=1 ;;
    *) c++ -std=c++20 "${flags[@]}" "$unit" || status=1 ;;
    esac
done
exit $status
