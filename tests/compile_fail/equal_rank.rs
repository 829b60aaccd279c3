fn main() {
    ptx_isel::include_isa!("equal_rank.isa");
}
