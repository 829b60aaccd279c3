//! Asks Linux to back the heap with huge pages.
//!
//! A compile touches its memory once, so the faults for small pages are up to a sixth of its
//! time. docs/performance.md has the measurement.

/// Clearing a huge page costs as much as the faults that this much input causes.
const LEAST_INPUT: u64 = 32 << 10;

/// Comes before an input of this many bytes is read.
pub fn prepare_for(input: u64) {
    if input >= LEAST_INPUT {
        use_huge_pages(input);
    }
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "the C library has no safe way to say this")]
fn use_huge_pages(input: u64) {
    const HUGE_PAGE: usize = 2 << 20;
    /// What one huge function needs for each byte of text. Only addresses are set aside.
    const HEAP_PER_BYTE: u64 = 32;
    const HEAP_SIZES: [u64; 2] = [32 << 20, 512 << 20];

    let size = input.saturating_mul(HEAP_PER_BYTE).clamp(HEAP_SIZES[0], HEAP_SIZES[1]);
    // SAFETY: these only tune the allocator, and no other thread is running yet.
    unsafe {
        libc::mallopt(libc::M_MMAP_MAX, 0);
        libc::mallopt(libc::M_TRIM_THRESHOLD, i32::MAX);
    }
    // Grow the heap without touching it, and keep only the part before the first boundary.
    let mut room = Vec::<u8>::new();
    if room.try_reserve_exact(size as usize).is_ok() {
        let gap = room.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
        let aligned = &mut room.spare_capacity_mut()[gap..];
        // SAFETY: the range lies within `room`, and this advice leaves its contents as they are.
        unsafe { libc::madvise(aligned.as_mut_ptr().cast(), aligned.len(), libc::MADV_HUGEPAGE) };
        room.shrink_to(gap);
        std::mem::forget(room);
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn use_huge_pages(_input: u64) {}
