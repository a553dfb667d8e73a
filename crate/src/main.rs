use std::process::ExitCode;

use dropreduce::memory::Counted;
use mimalloc::MiMalloc;

#[global_allocator]
static ALLOCATOR: Counted<MiMalloc> = Counted(MiMalloc);

fn main() -> ExitCode {
    dropreduce::cli::main()
}
