//! Cranelift's setup, the calling convention of native code, and the two functions that join it to Rust.
//!
//! A native function takes the address of the machine's registers, the heap's top and the first few registers. It ends
//! in a tail call, or returns to Rust with the address of the instruction to interpret, which is 0 for the start of the
//! current entry.

use std::mem::offset_of;

use cranelift_codegen::Context;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, AbiParam, InstBuilder, MemFlagsData, Signature, UserFuncName, Value};
use cranelift_codegen::isa::{CallConv, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};

use super::job::Job;
use super::translate::Translator;
use crate::compile::EntryId;
use crate::machine::registers::Registers;

/// How many of the machine's registers travel in the processor's.
pub const PASSED: usize = 4;

/// Code that reaches more instructions than this from one entry stays interpreted.
const MAX_INSTRUCTIONS: usize = 20_000;

pub const HEAP_TOP: i32 = offset_of!(Registers, heap_top) as i32;

pub fn register_offset(number: usize) -> i32 {
    (offset_of!(Registers, x) + 8 * number) as i32
}

/// Where each parameter of a native function but the first is kept while Rust runs.
fn parameter_offsets() -> impl Iterator<Item = i32> {
    [HEAP_TOP].into_iter().chain((0..PASSED).map(register_offset))
}

pub fn signature(convention: CallConv, parameters: usize) -> Signature {
    Signature { params: vec![AbiParam::new(I64); parameters], returns: vec![AbiParam::new(I64)], call_conv: convention }
}

fn native_signature() -> Signature {
    signature(CallConv::Tail, 2 + PASSED)
}

fn load_parameters(builder: &mut FunctionBuilder, registers: Value) -> Vec<Value> {
    let load = |offset| builder.ins().load(I64, MemFlagsData::trusted(), registers, offset);
    [registers].into_iter().chain(parameter_offsets().map(load)).collect()
}

pub fn call_rust(builder: &mut FunctionBuilder, host: CallConv, function: *const (), arguments: &[Value]) -> Value {
    let function = builder.ins().iconst(I64, function as i64);
    let signature = builder.import_signature(signature(host, arguments.len()));
    let call = builder.ins().call_indirect(signature, function, arguments);
    builder.inst_results(call)[0]
}

pub struct Function {
    pub bytes: Vec<u8>,
    /// The entries whose code it holds.
    pub copied: Vec<EntryId>,
}

pub struct Backend {
    isa: OwnedTargetIsa,
    context: Context,
    builder: FunctionBuilderContext,
}

impl Backend {
    /// `None` on a processor that Cranelift does not pass six arguments in registers on.
    pub fn new() -> Option<Backend> {
        if cfg!(not(any(target_arch = "x86_64", target_arch = "aarch64"))) {
            return None;
        }
        let mut flags = settings::builder();
        flags.set("opt_level", "speed").ok()?;
        flags.set("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }).ok()?;
        flags.set("unwind_info", "false").ok()?;
        // Tail calls need them.
        flags.enable("preserve_frame_pointers").ok()?;
        let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
        Some(Backend { isa, context: Context::new(), builder: FunctionBuilderContext::new() })
    }

    pub fn function(&mut self, job: &Job) -> Option<Function> {
        job.parts.get(&job.entry).filter(|part| part.size <= MAX_INSTRUCTIONS)?;
        let (host, mut copied) = (self.isa.default_call_conv(), Vec::new());
        let translate = |builder: &mut FunctionBuilder, parameters: &[Value]| {
            copied = Translator::run(builder, job, host, parameters)
        };
        Some(Function { bytes: self.build(native_signature(), translate)?, copied })
    }

    /// `extern "C" fn(registers, function) -> resume`.
    pub fn trampoline(&mut self) -> Option<Vec<u8>> {
        self.build(signature(self.isa.default_call_conv(), 2), |builder, parameters| {
            let arguments = load_parameters(builder, parameters[0]);
            let signature = builder.import_signature(native_signature());
            let call = builder.ins().call_indirect(signature, parameters[1], &arguments);
            let resume = builder.inst_results(call)[0];
            builder.ins().return_(&[resume]);
        })
    }

    /// Stands in for each entry that has no native code. If that is a routine, native code may go on after it.
    pub fn stub(&mut self) -> Option<Vec<u8>> {
        let host = self.isa.default_call_conv();
        self.build(native_signature(), |builder, parameters| {
            for (offset, &value) in parameter_offsets().zip(&parameters[1..]) {
                builder.ins().store(MemFlagsData::trusted(), value, parameters[0], offset);
            }
            let machine =
                builder.ins().load(I64, MemFlagsData::trusted(), parameters[0], offset_of!(Registers, machine) as i32);
            let next = call_rust(builder, host, super::boundary::run_routines as *const (), &[machine]);
            let (goes_on, returns) = (builder.create_block(), builder.create_block());
            builder.ins().brif(next, goes_on, &[], returns, &[]);
            builder.switch_to_block(returns);
            builder.ins().return_(&[next]);
            builder.switch_to_block(goes_on);
            let (arguments, signature) =
                (load_parameters(builder, parameters[0]), builder.import_signature(native_signature()));
            builder.ins().return_call_indirect(signature, next, &arguments);
        })
    }

    fn build(&mut self, signature: Signature, body: impl FnOnce(&mut FunctionBuilder, &[Value])) -> Option<Vec<u8>> {
        self.context.clear();
        self.context.func = ir::Function::with_name_signature(UserFuncName::default(), signature);
        let mut builder = FunctionBuilder::new(&mut self.context.func, &mut self.builder);
        let start = builder.create_block();
        builder.append_block_params_for_function_params(start);
        builder.switch_to_block(start);
        builder.seal_block(start);
        let parameters = builder.block_params(start).to_vec();
        body(&mut builder, &parameters);
        builder.seal_all_blocks();
        builder.finalize(self.isa.frontend_config());
        let compiled = self.context.compile(&*self.isa, &mut ControlPlane::default());
        debug_assert!(compiled.is_ok(), "{:?}", compiled.as_ref().err());
        compiled.ok().filter(|code| code.buffer.relocs().is_empty()).map(|code| code.code_buffer().to_vec())
    }
}
