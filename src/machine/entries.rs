//! The table of code addresses, and the lifetime of the code behind them.
//!
//! Frames and choicepoints hold entry numbers, never pointers, so both tiers share them. A predicate keeps one entry
//! for good, which is pointed at new code whenever that changes. Old code is retired, and freed once nothing on the
//! stack can return to it.

use std::any::Any;
use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::database::PredicateId;
use super::interpreter::fuse;
use crate::compile::{Code, EntryId, FrameShape, Line, Slot};

/// Where an instruction is. It is only followed while the table keeps its code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Address(pub usize);

impl Address {
    pub fn of(line: &Line) -> Address {
        Address(std::ptr::from_ref(line).expose_provenance())
    }

    #[inline]
    pub fn pointer(self) -> *const Line {
        std::ptr::with_exposed_provenance(self.0)
    }
}

/// Where to interpret an entry from, and how.
#[derive(Clone, Copy)]
pub struct Visit {
    pub address: Address,
    /// Whether to note what each instruction does, which is slower.
    pub is_profiled: bool,
}

/// Keeps an entry's machine code mapped.
pub type NativeOwner = Arc<dyn Any + Send + Sync>;

pub struct Entries {
    starts: Vec<Start>,
    /// Each entry's native code, or else the `stub` that returns to the interpreter.
    pub natives: Vec<usize>,
    details: Vec<Detail>,
    free: Vec<EntryId>,
    retired: Vec<Arc<Code>>,
    retired_natives: Vec<(u64, NativeOwner)>,
    stub: usize,
    /// How many times new code is visited before the tier hears of it.
    threshold: u32,
    /// Changes whenever native code is withdrawn, so that any which is running can notice.
    pub epoch: u64,
    /// The memory that the code takes.
    pub bytes: usize,
    /// How many times code of either kind has been installed.
    pub installations: u64,
}

#[derive(Clone, Copy, Default)]
struct Start {
    address: Address,
    /// The visits left before the interpreter hands the entry over.
    countdown: u32,
    is_profiled: bool,
    is_native: bool,
}

#[derive(Clone, Default)]
struct Detail {
    /// The code, and the position in it.
    code: Option<(Arc<Code>, usize)>,
    predicate: Option<PredicateId>,
    frame: Option<FrameShape>,
    /// Whether a routine stands in for the code, which is kept only to be compiled again.
    is_outdated: bool,
    /// When its code was installed, and when its native code was.
    installed: u64,
    native: Option<(u64, NativeOwner)>,
    /// The entries whose native code may hold a copy of this one's.
    dependants: Vec<EntryId>,
    progress: Progress,
}

/// The tier's notes on an entry, which start afresh with each new code.
#[derive(Clone, Copy, Default)]
#[cfg_attr(not(feature = "native"), expect(dead_code))]
pub struct Progress {
    pub is_profiled: bool,
    pub is_waiting: bool,
    pub compilations: u32,
    /// How often its native code has handed over to the interpreter for lack of a path.
    pub misses: u32,
}

impl Entries {
    pub fn new(threshold: u32) -> Entries {
        let (starts, natives, details, free, retired, retired_natives) = Default::default();
        Entries {
            starts,
            natives,
            details,
            free,
            retired,
            retired_natives,
            stub: 0,
            threshold,
            epoch: 0,
            bytes: 0,
            installations: 0,
        }
    }

    pub fn allocate(&mut self, predicate: Option<PredicateId>) -> EntryId {
        let entry = self.free.pop().unwrap_or_else(|| {
            self.starts.push(Start::default());
            self.natives.push(self.stub);
            self.details.push(Detail::default());
            EntryId(self.starts.len() as u32 - 1)
        });
        self.details[entry.0 as usize].predicate = predicate;
        entry
    }

    pub fn count(&self) -> usize {
        self.starts.len()
    }

    /// Counts a visit, and returns where to interpret from unless the entry is hot or native.
    #[inline(always)]
    pub fn visit(&mut self, entry: EntryId) -> Option<Visit> {
        let start = &mut self.starts[entry.0 as usize];
        start.countdown = start.countdown.checked_sub(1)?;
        Some(Visit { address: start.address, is_profiled: start.is_profiled })
    }

    /// Lets an entry that has no native code be interpreted `visits` more times before it is offered to the tier again.
    pub fn postpone(&mut self, entry: EntryId, visits: u32) {
        let start = &mut self.starts[entry.0 as usize];
        if !start.is_native {
            (start.countdown, start.is_profiled) = (visits, false);
        }
    }

    #[inline]
    pub fn address(&self, entry: EntryId) -> Address {
        self.starts[entry.0 as usize].address
    }

    #[inline]
    pub fn is_native(&self, entry: EntryId) -> bool {
        self.starts[entry.0 as usize].is_native
    }

    pub fn code(&self, entry: EntryId) -> Option<&(Arc<Code>, usize)> {
        self.details[entry.0 as usize].code.as_ref()
    }

    /// All the code that is installed, retired or not.
    pub fn codes(&self) -> impl Iterator<Item = &Code> {
        self.details.iter().filter_map(|detail| detail.code.as_ref().filter(|code| code.1 == 0)).map(|code| &*code.0)
    }

    /// Whether an entry runs bytecode.
    pub fn is_compiled(&self, entry: EntryId) -> bool {
        let detail = &self.details[entry.0 as usize];
        detail.code.is_some() && !detail.is_outdated
    }

    #[inline]
    pub fn predicate(&self, entry: EntryId) -> Option<PredicateId> {
        self.details[entry.0 as usize].predicate
    }

    pub fn live_slots(&self, entry: EntryId) -> Option<&[Slot]> {
        self.frame(entry).map(|frame| &frame.live[..])
    }

    #[inline]
    pub fn frame(&self, entry: EntryId) -> Option<&FrameShape> {
        self.details[entry.0 as usize].frame.as_ref()
    }

    /// The slots that a frame must have to be resumed at an entry.
    pub fn frame_size(&self, entry: EntryId) -> u16 {
        self.code(entry).map_or(1, |(code, _)| code.slots)
    }

    /// Points an entry at a routine's instruction, which must outlive the table.
    pub fn point_at_routine(&mut self, entry: EntryId, control: &Line, live_slots: Option<Box<[Slot]>>) {
        self.point(entry, Address::of(control), None);
        self.details[entry.0 as usize].frame = live_slots.map(|live| FrameShape { live, ..FrameShape::default() });
    }

    pub fn point_at_code(&mut self, entry: EntryId, code: &Arc<Code>, position: usize) {
        self.point(entry, Address::of(&code.lines[position]), Some((code.clone(), position)));
    }

    fn point(&mut self, entry: EntryId, address: Address, code: Option<(Arc<Code>, usize)>) {
        let index = entry.0 as usize;
        (self.starts[index].address, self.details[index].code, self.details[index].is_outdated) =
            (address, code, false);
        self.withdraw_native(entry);
        for dependant in std::mem::take(&mut self.details[index].dependants) {
            self.withdraw_native(dependant);
        }
    }

    /// Sends an entry back to the interpreter, as if its code were new.
    fn withdraw_native(&mut self, entry: EntryId) {
        let (index, countdown) = (entry.0 as usize, if self.is_compiled(entry) { self.threshold } else { u32::MAX });
        let (start, detail) = (&mut self.starts[index], &mut self.details[index]);
        self.epoch += u64::from(start.is_native);
        *start = Start { address: start.address, countdown, is_profiled: false, is_native: false };
        (self.natives[index], detail.progress) = (self.stub, Progress::default());
        self.retired_natives.extend(detail.native.take());
    }

    /// Makes every entry of new code usable, and returns the first.
    pub fn install(&mut self, mut code: Code) -> EntryId {
        fuse(&mut code.lines);
        self.bytes += code.bytes();
        self.installations += 1;
        self.details[code.entries[0].id.0 as usize].installed = self.installations;
        let code = Arc::new(code);
        for point in &code.entries {
            self.point_at_code(point.id, &code, point.position);
            self.details[point.id.0 as usize].frame.clone_from(&point.frame);
        }
        code.entries[0].id
    }

    /// Notes that nothing new will call the code behind an entry.
    pub fn retire(&mut self, entry: EntryId) {
        self.retired.extend(self.code(entry).map(|(code, _)| code.clone()));
    }

    /// Sends each return and each failure into retired code to a routine.
    pub fn outdate_retired(&mut self, control: &Line) {
        for code in self.retired.clone() {
            for point in &code.entries[1..] {
                self.point(point.id, Address::of(control), Some((code.clone(), point.position)));
                self.details[point.id.0 as usize].is_outdated = true;
                self.withdraw_native(point.id);
            }
        }
    }

    pub fn retired(&self) -> usize {
        self.retired.len()
    }

    /// Sends every entry back to the interpreter.
    pub fn drop_native_code(&mut self) {
        (0..self.count() as u32).for_each(|entry| self.withdraw_native(EntryId(entry)));
    }

    /// Frees the retired code that neither has an entry `in_use` nor holds `running`. The first installations are
    /// `spared`, and no later native code may be running.
    pub fn reclaim(&mut self, in_use: &FixedBitSet, running: Address, spared: u64) {
        for code in std::mem::take(&mut self.retired) {
            let is_running = code.lines.as_ptr_range().contains(&running.pointer())
                || self.details[code.entries[0].id.0 as usize].installed <= spared;
            if is_running || code.entries.iter().any(|point| in_use.contains(point.id.0 as usize)) {
                self.retired.push(code);
                continue;
            }
            self.bytes -= code.bytes();
            for point in &code.entries {
                self.point(point.id, Address::default(), None);
                self.free.push(point.id);
            }
        }
        self.retired_natives.retain(|&(installed, _)| installed <= spared);
    }
}

#[cfg(feature = "native")]
impl Entries {
    pub fn set_stub(&mut self, stub: usize) {
        self.stub = stub;
        self.natives.fill(stub);
    }

    /// Has an entry's next `visits` profiled.
    pub fn profile(&mut self, entry: EntryId, visits: u32) {
        self.postpone(entry, visits);
        self.starts[entry.0 as usize].is_profiled = true;
    }

    pub fn progress(&mut self, entry: EntryId) -> &mut Progress {
        &mut self.details[entry.0 as usize].progress
    }

    /// The code is withdrawn if any of the entries that it has `copied` is pointed elsewhere.
    pub fn set_native(&mut self, entry: EntryId, address: usize, owner: NativeOwner, copied: &[EntryId]) {
        for original in copied {
            let dependants = &mut self.details[original.0 as usize].dependants;
            dependants.extend((!dependants.contains(&entry)).then_some(entry));
        }
        let index = entry.0 as usize;
        self.natives[index] = address;
        self.installations += 1;
        self.retired_natives.extend(self.details[index].native.replace((self.installations, owner)));
        self.starts[index] = Start { countdown: 0, is_native: true, ..self.starts[index] };
    }
}
