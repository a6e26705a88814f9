/** Words that programmers use for one idea, so that a search finds a note that says it another way. */
export const THESAURUS: string[][] = `
error exception raise throw thrown threw fail failure crash panic abort blow fatal
swallow suppress silent silently quietly hide hidden mask ignore unnoticed
ignore skip bypass omit disregard overlook
remove delete drop discard erase purge strip clear wipe prune evict destroy
lose lost loss vanish disappear gone drop
add append insert push prepend attach
create make made build built construct generate produce instantiate
change modify mutate alter edit update
overwrite replace clobber override shadow substitute swap
keep kept retain preserve remain stay survive persist linger
save store write written wrote persist record
read load fetch retrieve lookup pull
return yield give gave given produce result output
accept allow permit tolerate admit let
reject refuse deny forbid disallow block prohibit decline
check validate verify test inspect examine ensure
empty blank nothing
null none nil undefined nothing
missing absent omitted unset lacking lack without nonexistent
not no never cannot neither nor
duplicate twice double repeat repeated redundant again dupe
same identical equal equivalent match unchanged
different differ mismatch disagree inconsistent unequal diverge
unique distinct deduplicate dedupe
first initial earliest leading start begin
last final trailing latest end
before earlier prior ahead previous
after later subsequent following afterwards
order sort sequence arrange rank
reverse backwards invert opposite descending flip
random arbitrary nondeterministic unpredictable shuffle flaky
cache memoize memoise remember reuse
stale outdated old obsolete expired
lazy defer delay postpone
eager immediate immediately instantly upfront
slow sluggish expensive costly quadratic performance latency
fast quick cheap speed efficient
big large huge long oversized massive enormous
small tiny short little
limit cap maximum max bound ceiling threshold quota
minimum min floor least
exceed overflow beyond over above
truncate cut shorten trim chop clip
round precision decimal fraction fractional
number numeric integer int digit float
negative minus
zero 0
one single 1 once
two 2 pair both second
three 3 third
many multiple several numerous
all every each entire whole
string text str
character char letter symbol
whitespace space blank tab padding indent
newline linebreak crlf lf
case uppercase lowercase capital capitalize upper lower
unicode ascii utf accent accented diacritic international
encode escape quote serialize serialise marshal
decode unescape unquote parse deserialize unmarshal
convert cast coerce transform turn translate
format render display show print
split separate divide partition break
join merge combine concatenate union
copy clone duplicate snapshot
share alias common global
list array sequence collection tuple
dict dictionary map mapping hashmap
item element entry member
key name identifier id
field attribute property column
row record instance object
argument parameter param arg option kwarg flag
setting config configuration option preference
default fallback
function method callable callback handler routine
call invoke run ran execute trigger fire
loop iterate iteration traverse walk
recursion recursive nested deep depth
cycle circular cyclic loop
infinite forever endless unbounded unlimited hang
hang block freeze stall stuck deadlock wait
stop halt cancel abort terminate kill interrupt
retry reattempt again attempt
reset restart reinitialize revert
undo rollback revert restore
close release free dispose cleanup shutdown
leak unreleased unclosed
lock mutex semaphore
concurrent parallel simultaneous thread race
async asynchronous await coroutine promise
time timestamp clock datetime date
timezone tz utc dst offset zone
timeout deadline expire expiry ttl lifetime
duration interval period timedelta
file document
folder directory dir
path filename location
link symlink
temporary temp tmp
memory ram heap allocation buffer
database db sql
query select statement queryset
transaction atomic commit
url uri address link
host hostname domain server
request http
response reply answer
send sent emit dispatch deliver transmit
receive incoming arrive
redirect forward
email mail
user account person visitor customer
login signin authenticate authentication auth logon
logout signout
permission authorize authorization privilege access rights
password passphrase credential secret
token nonce
hash digest checksum fingerprint
encrypt cipher crypto
sign signature hmac
insecure unsafe vulnerable exploit attack attacker malicious
inject injection xss
sanitize sanitise clean scrub escape
expose leak reveal disclose
invalid malformed bad corrupt broken illegal garbage
wrong incorrect erroneous mistaken
warn warning log message
language locale translation i18n localize
image picture photo
money price amount currency cost
count total sum tally
size length len
compare comparison
find found search locate lookup detect
select choose chosen pick prefer win
require need must mandatory
depend rely assume expect
contain include hold held
increase grow grew increment raise
decrease shrink decrement reduce lower
enable activate
disable deactivate inactive off
parent base super ancestor
child subclass derived descendant inherit
pattern regex regexp
page paginate pagination
batch bulk chunk
average mean avg
wildcard asterisk star glob
input field widget box form
event signal notification notify message
listener receiver subscriber handler hook callback
register connect subscribe install attach
submit post submission
upload attachment file
browser client
template html markup page
debug development dev
production deploy live
relation related relationship association foreign
prefetch preload eager
reload refresh refetch
move rename relocate
filter exclude restrict
boolean bool true false flag
prefix begin start leading
suffix extension ending trailing
punctuation dot comma slash hyphen dash underscore
date day month year
second millisecond microsecond minute hour
optional omit absent required
automatic auto implicit
migration schema
table model
session cookie
secure https ssl tls
binary byte bytes blob
compress gzip zip
stream iterator generator yield
wrap decorator decorate wrapper middleware proxy
type class kind
index position offset
partial incomplete half atomic
only just solely
`.trim().split("\n").map((line) => line.split(" "));
