# Turns the headers' comments into those that Doxygen reads.
1s|^//|/// @file\n///|
1s|^/\*|/** @file\n|
s|^( *)/\* ([^-])|\1/** \2|
s|([^ ] +)/\* |\1/**< |
/#include/!s|<(frusta/[a-z_.]+)>|\1|g
