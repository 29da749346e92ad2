# From a lock, the initialisers of open.c's pins. A lock gives each table's version before its digest.
{ sub(/\r$/, "") }
$2 == "version" { version = $3 }
$2 == "digest" { printf "{\"%s\", %s, \"%s\"},\n", $1, version, $3 }
