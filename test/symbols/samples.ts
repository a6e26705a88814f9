/**
 * One small file in each language, with every symbol that it has as `kind name`. In each, `fire` is a function or a
 * method with the expression `t + 1`, and every name that starts with `local` is no symbol.
 */
const sample = (path, comment, symbols, text) => ({ path, comment, symbols: symbols.split(/,\s+/), text });

// deno-fmt-ignore
export const SAMPLES = [
  sample("a.py", "#", `constant LIMIT, function double, class Kiln, class Kiln.Door, method Kiln.Door.open,
    method Kiln.fire, method Kiln.half, function cool`, `LIMIT = 1300
double = lambda x: x * 2
class Kiln(Oven):
    class Door:
        def open(self): pass
    @cached
    def fire(self, t):
        def local_f(): pass
        LOCAL = 2
        return t + 1
    half = lambda self: 2
if FAST:
    async def cool():
        class LocalClass: pass
`),
  sample("a.mjs", "//", `constant LIMIT, function double, class Kiln, method Kiln.constructor, method Kiln.fire,
    method Kiln.#half, function steps`, `export const LIMIT = 1300;
const double = (x) => x * 2;
class Kiln extends Oven {
  heat = 20;
  constructor() { super(); }
  fire(t) {
    const localF = () => 2;
    return t + 1;
  }
  #half = () => 2;
}
export function* steps() {
  function localG() {}
}
`),
  sample("a.mts", "//", `interface Hot, method Hot.warm, type Heat, enum Cone, function size, function size,
    class Kiln, method Kiln.fire, method Kiln.half, constant LIMIT`, `interface Hot {
  warm(): void;
}
export type Heat = number;
enum Cone { Low }
function size(x: string): number;
function size(x: any) { return 2; }
export abstract class Kiln<T> {
  fire(t: number): number {
    type Local = 2;
    return t + 1;
  }
  private half = (): number => 2;
}
const LIMIT = 1300 as const;
`),
  sample("a.tsx", "//", "type Props, function View, function fire", `type Props = { t: number };
export const View = ({ t }: Props) => <p>{t}</p>;
export default function fire(t: number) {
  const Local = () => <b />;
  return <View t={t + 1} />;
}
`),
  sample("a.go", "//", `constant Limit, variable ErrCold, struct Kiln, interface Hot, method Hot.Warm, type Heat,
    method Kiln.fire, function double`, `package a
const Limit = 1300
var ErrCold = errors.New("cold")
type Kiln[T any] struct{ t T }
type Hot interface {
	Warm()
}
type Heat int
func (k *Kiln[T]) fire(t int) int {
	const local = 2
	return t + 1
}
var double = func(x int) int { return x * 2 }
`),
  sample("a.rs", "//", `constant LIMIT, struct Kiln, enum Cone, trait Hot, method Hot.warm, method Kiln.fire,
    macro glaze, type Heat, module tests, function tests.cools`, `const LIMIT: u32 = 1300;
pub struct Kiln<T>(T);
enum Cone { Low }
trait Hot {
    fn warm(&self);
}
impl<T> Kiln<T> {
    #[inline]
    pub fn fire(&self, t: u32) -> u32 {
        fn local() {}
        t + 1
    }
}
macro_rules! glaze { () => {}; }
type Heat = u32;
mod tests {
    fn cools() {}
}
`),
  sample("A.java", "//", `class Kiln, constant Kiln.LIMIT, method Kiln.Kiln, interface Kiln.Hot, method Kiln.Hot.warm,
    method Kiln.fire, method Kiln.half, enum Cone`, `package a;
public class Kiln {
  static final int LIMIT = 1300;
  int heat;
  Kiln() {}
  interface Hot { void warm(); }
  @Override
  int fire(int t) {
    class Local {}
    return t + 1;
  }
  Runnable half = () -> {};
}
enum Cone { LOW }
`),
  sample("a.c", "//", `macro LIMIT, struct kiln, enum cone, type heat, function fire, function name`, `#include <stdio.h>
#define LIMIT 1300
struct kiln { int t; };
enum cone { LOW };
typedef int heat;
static int fire(int t) {
  struct local { int a; };
  return t + 1;
}
char *name(void) { return "kiln"; }
`),
  sample("a.cpp", "//", `class Kiln, struct Kiln.Door, method Kiln.Door.open, method Kiln.half, method Kiln.fire,
    function twice`, `namespace oven {
class Kiln {
 public:
  struct Door { void open() {} };
  int half() const { return 2; }
};
int Kiln::fire(int t) {
  auto local = [] { return 2; };
  return t + 1;
}
template <class T> T twice(T x) { return x * 2; }
}
`),
  sample("A.cs", "//", `interface IHot, method IHot.Warm, class Kiln, constant Kiln.Limit, property Kiln.Heat,
    method Kiln.fire, enum Cone`, `namespace Oven;
interface IHot { void Warm(); }
public class Kiln {
  const int Limit = 1300;
  int Heat => 20;
  [Pure]
  int fire(int t) {
    int Local() => 2;
    return t + 1;
  }
}
enum Cone { Low }
`),
  sample("a.rb", "#", `module Oven, constant Oven.LIMIT, class Oven.Kiln, method Oven.Kiln.build,
    method Oven.Kiln.fire, function cool`, `module Oven
  LIMIT = 1300
  class Kiln < Base
    def self.build = new
    def fire(t)
      local = -> { 2 }
      t + 1
    end
  end
end
def cool
  2
end
`),
  sample("a.php", "//", `constant LIMIT, interface Hot, method Hot.warm, trait Glazed, class Kiln, constant Kiln.MAX,
    method Kiln.fire, function cool`, `<?php
namespace Oven;
const LIMIT = 1300;
interface Hot { function warm(); }
trait Glazed {}
class Kiln {
  const MAX = 2;
  public function fire($t) {
    $local = fn() => 2;
    return $t + 1;
  }
}
function cool() {}
`),
  sample("a.sh", "#", "constant LIMIT, function fire, function cool", `readonly LIMIT=1300
fire() {
  LOCAL=2
  echo $((t + 1))
}
function cool {
  :
}
`),
  sample("a.lua", "--", "constant LIMIT, method Kiln.fire, method Kiln.half, function cool", `local Kiln = {}
local LIMIT = 1300
function Kiln:fire(t)
  local function local_f() end
  return t + 1
end
Kiln.half = function() return 2 end
local function cool()
  return 2
end
`),
  sample("a.kt", "//", `constant LIMIT, interface Hot, method Hot.warm, class Kiln, method Kiln.build,
    method Kiln.fire, object Oven, method String.shout`, `const val LIMIT = 1300
interface Hot {
  fun warm()
}
class Kiln {
  companion object {
    fun build() = Kiln()
  }
  fun fire(t: Int): Int {
    fun local() = 2
    return t + 1
  }
}
object Oven
fun String.shout() = uppercase()
`),
  sample("a.scala", "//", `trait Hot, method Hot.warm, object Oven, constant Oven.Limit, type Oven.Heat, class Kiln,
    method Kiln.fire`, `package a
trait Hot {
  def warm(): Unit
}
object Oven {
  val Limit = 1300
  type Heat = Int
}
class Kiln {
  def fire(t: Int): Int = {
    def local = 2
    t + 1
  }
}
`),
  sample("a.swift", "//", `constant limit, protocol Hot, method Hot.warm, struct Kiln, method Kiln.init,
    property Kiln.heat, method Kiln.fire, enum Cone`, `let limit = 1300
protocol Hot {
  func warm()
}
struct Kiln {
  init() {}
  var heat: Int { 20 }
}
extension Kiln {
  func fire(t: Int) -> Int {
    func local() {}
    return t + 1
  }
}
enum Cone { case low }
`),
];

export const isFire = ({ name }) => /(^|\.)fire$/.test(name);
