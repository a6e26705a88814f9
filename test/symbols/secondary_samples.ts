/** Files whose definitions lie in objects, wrappers and macros, with every name that each has. `fire` holds `t + 1`. */
const sample = (path, names, text) => ({ path, names: names.split(/\s+/), text });

// deno-fmt-ignore
export const HELD = [
  sample("object.ts", `Pen Pen.cool api api.fire api.cool api.deep.warm api.later api.a.b store store.actions.save
    methods.load`, `class Pen { cool() { return 2; } }
export const api = {
  fire(t: number) {
    const local = { localF() {} };
    return t + 1;
  },
  cool: (n) => n,
  deep: { "warm": function () {} },
  later: debounce(() => 2),
  "a::b"() {},
  sizes: list.map((x) => x),
} satisfies Api;
const store = defineStore("a", { actions: { save() {} } });
export default defineComponent({ methods: { load() {} } });
`),
  sample("wrapped.jsx", "Knob fire handler Kiln.warm Kiln.cool Kiln.shut top deep.down", `const Knob = memo(forwardRef((props, ref) => <a />));
export default React.memo(forwardRef(function fire(t) {
  return t + 1;
}));
exports.handler = guarded(async () => {});
Kiln.prototype = { warm: function () {} };
Object.assign(Kiln.prototype, { cool() {}, shut() {} });
module.exports = { top() {}, deep: { down() {} } };
describe("a", () => {
  function local() {}
});
`),
  sample("umd.js", "Pen Pen.cool fire inner.cool Kiln Kiln.warm shut bang called oven oven.heat", `class Pen { cool() {} }
(function (root, factory) {
  root.pets = factory();
})(this, function () {
  function fire(t) {
    function local() {}
    return t + 1;
  }
  function cool() {}
  class Kiln { warm() {} }
  return { shut: function () {} };
});
!function () { function bang() {} }();
(function () { var called = function () {}; }).call(this);
const oven = (() => { function heat() {} return { heat }; })();
`),
  sample("Pen.vue", "methods.load Props fire", `<template><p>function local() {} é😀</p></template>
<!-- <script>function localHidden() {}</script> -->
<script>
export default { methods: { load() {} } };
</script>
<script setup lang="ts" generic="T extends List<A>">
interface Props { t: number }
function fire(t: number) {
  return t + 1;
}
</script>
<style>p { color: red }</style>
`),
  sample("Pen.svelte", "LIMIT fire", `<script context="module">export const LIMIT = 2;</script>
<script lang="ts">
  export let heat: number;
  $: twice = heat * 2;
  function fire(t) {
    return t + 1;
  }
</script>
<script type="application/ld+json">{ "a": 1 }</script>
{#if heat}<p>{twice}</p>{/if}
`),
  sample("macros.rs", `page inner.page fire Kiln Kiln.warm Kiln.LIMIT unix unix.open CACHE Mode Mode.READ getter getter.reset width
    impl_display.Kiln`, `pub fn page() {}
cfg_if::cfg_if! {
    if #[cfg(unix)] {
        pub const fn page() -> usize { 4096 }
        /// Heats.
        #[inline]
        pub(crate) fn fire<'a>(t: &'static u8) -> u8 where u8: Copy {
            fn local() {}
            t + 1
        }
    } else {
        use a::{b, c};
        pub struct Kiln<T>(T);
        impl<'a, T: Fn() -> u8> Hot for a::Kiln<'a, T> where T: Copy {
            fn warm(&self) {}
            const LIMIT: Heat = Heat { cone: 2 };
        }
        mod unix { fn open() {} }
    }
}
lazy_static! { static ref CACHE: u8 = 2; }
bitflags! { struct Mode: u8 { const READ = 1; } }
macro_rules! getter { ($($n:ident),*) => { $(fn $n() {})* fn reset() {} }; }
getter!(width);
impl_display!(Kiln);
`),
  sample("macros.c", "GETTER GETTER.width DEFINE_MUTEX.lock SYSCALL_DEFINE2.fire cool", `#define GETTER(type, name) type name(void) { return 2; }
GETTER(int, width);
static DEFINE_MUTEX(lock);
SYSCALL_DEFINE2(fire, const char *, path, int, t)
{
  DECLARE_LIST(local);
  return t + 1;
}
int cool(void) { return 2; }
EXPORT_SYMBOL(cool);
`),
  sample("macros.cpp", "Kiln Kiln.DEFINE_GETTER.heat Kiln.cool WRAP fire", `class Kiln {
  DEFINE_GETTER(int, heat);
  void cool();
};
WRAP(
  int fire(int t) { return t + 1; }
)
`),
  sample("Tools.cs", "Tools Tools.extension Tools.fire Tools.IsCold Tools.First Tools.Plain", `public static class Tools
{
    extension(Pen pen)
    {
        public int fire(int t) { return t + 1; }
        public bool IsCold => pen.Name == "}";
    }
    extension<T>(List<T> list) where T : new()
    {
        public T First() => list[0];
    }
    public static int Plain() => 2;
}
`),
  sample("log.sh", "kiln.fire", `kiln::fire() {
  echo $((t + 1))
}
`),
];
