// Moves matrix fragments: ldmatrix, movmatrix, wmma.load and wmma.store.

#include "compiler/lower/float_formats.h"
#include "compiler/lower/matrix_fragments.h"

namespace anywarp::lower {
namespace {

constexpr llvm::Align kWordAlignment = llvm::Align::Of<uint32_t>();

// A warp makes these accesses as one, so no lane's earlier or later access may overtake them.
void synchronise(Emitter& e) { e.call(ir::Intrinsic::WarpSync, e.getInt32(UINT32_MAX)); }

// Of one tile with 16-bit elements.
Value* transpose(Emitter& e, Value* word) {
  Value* column = quad_id(e);
  Value* first = lane_at(e, e.CreateShl(id_in_quad(e), 1), e.CreateLShr(column, 1));
  Value* shift = e.CreateShl(e.CreateAnd(column, 1), 4);
  const auto element = [&](Value* lane) {
    return e.CreateTrunc(e.CreateLShr(from_lane(e, word, lane), shift), e.getInt16Ty());
  };
  return join_elements(e, {element(first), element(e.CreateAdd(first, e.getInt32(kQuadLanes)))});
}

// A lane's part of a matrix in memory. A position is a line, and an element along it, both counted from the
// lane's first. The lane has runs of `run` elements.
class StoredMatrix {
 public:
  StoredMatrix(Emitter& e, size_t address, unsigned lines, unsigned length, unsigned run)
      : e_(e), lines_are_contiguous_(e.has(Modifier::Row) != e.has(Modifier::MatrixB)) {
    Value* pointer = pointer_in(e, address_space_of(e.instruction().space), e.operand(address));
    space_ = static_cast<ir::AddressSpace>(pointer->getType()->getPointerAddressSpace());
    Value* base = e.to_integer(pointer);
    Value* stride =
        e.operand(2).is_present() ? e.read(2) : e.getInt32(lines_are_contiguous_ ? length : lines);
    stride_ = in_bytes(e.CreateZExt(stride, base->getType()));
    Value* line = e.CreateZExt(quad_id(e), base->getType());
    Value* along = e.CreateZExt(e.CreateMul(id_in_quad(e), e.getInt32(run)), base->getType());
    if (!lines_are_contiguous_) std::swap(line, along);
    first_ = e.CreateAdd(base, e.CreateAdd(e.CreateMul(line, stride_), in_bytes(along)));
  }

  // The word that starts at a position.
  Value* load(unsigned line, unsigned along) {
    Words parts;
    for (unsigned i = 0; i < accesses_per_word(); ++i)
      parts.push_back(e_.CreateLoad(access_type(), at(line, along + i)));
    return join_elements(e_, parts);
  }

  void store(Value* word, unsigned line, unsigned along) {
    const Words parts = accesses_per_word() == 1 ? Words{word} : split_words(e_, word, e_.type());
    for (const auto& [i, part] : llvm::enumerate(parts)) e_.CreateStore(part, at(line, along + i));
  }

 private:
  unsigned accesses_per_word() const { return lines_are_contiguous_ ? 1 : elements_per_word(e_.type()); }

  llvm::Type* access_type() const {
    return e_.type() == Type::F64 ? e_.getDoubleTy() : e_.getIntNTy(32 / accesses_per_word());
  }

  Value* in_bytes(Value* elements) const {
    const unsigned bits = bits_of(e_.type());
    return bits < 8 ? e_.CreateLShr(elements, llvm::Log2_32(8 / bits))
                    : e_.CreateShl(elements, llvm::Log2_32(bits / 8));
  }

  Value* at(unsigned line, unsigned along) const {
    if (!lines_are_contiguous_) std::swap(line, along);
    Value* start =
        line == 0 ? first_ : e_.CreateAdd(first_, e_.CreateMul(stride_, e_.constant_like(stride_, line)));
    return e_.to_pointer(start, space_, along * bits_of(e_.type()) / 8);
  }

  Emitter& e_;
  bool lines_are_contiguous_;
  ir::AddressSpace space_;
  Value* stride_;
  Value* first_;
};

void load_factor(Emitter& e) {
  const unsigned k = e.instruction().shape.k;
  const unsigned run = elements_per_word(e.type());
  const Tiling tiles(e, e.has(Modifier::MatrixA), e.type(), k);
  StoredMatrix matrix(e, 1, tiles.across * kTileLines, k, run);
  Words words(tiles.words());
  for (unsigned tile = 0; tile < tiles.across; ++tile) {
    for (unsigned depth = 0; depth < tiles.deep; ++depth) {
      words[tiles.word_of(tile, depth)] = matrix.load(tile * kTileLines, depth * kQuadLanes * run);
    }
  }
  write_fragment(e, 0, words, tiles.registers);
}

unsigned sum_words(const Emitter& e) { return sum_count(e) / elements_per_word(e.type()); }

// Calls visit(matrix, word, row, column) for each word of C or D.
template <typename Visit>
void for_each_sum_word(Emitter& e, size_t address, Visit visit) {
  const ptx::MatrixShape shape = e.instruction().shape;
  const unsigned per_word = elements_per_word(e.type());
  StoredMatrix matrix(e, address, shape.m, shape.n, 2);
  for (unsigned row = 0; row < shape.m; row += kTileLines) {
    for (unsigned column = 0; column < shape.n; column += kTileLines) {
      for (unsigned i = 0; i < 2; i += per_word) {
        visit(matrix, sum_index(e, row / kTileLines, column / kTileLines, i) / per_word, row, column + i);
      }
    }
  }
}

void load_sums(Emitter& e) {
  Words words(sum_words(e));
  for_each_sum_word(e, 1, [&](StoredMatrix& matrix, unsigned word, unsigned row, unsigned column) {
    words[word] = matrix.load(row, column);
  });
  write_fragment(e, 0, words, words.size());
}

}  // namespace

void lower_movmatrix(Emitter& e) { e.write(0, transpose(e, e.read(1))); }

// Each lane gives the address of one row.
void lower_ldmatrix(Emitter& e) {
  const unsigned count = e.has(Modifier::X4) ? 4 : e.has(Modifier::X2) ? 2 : 1;
  Value* own_row = shared_offset(e, e.operand(1));
  Value* quad = quad_id(e);
  Value* offset = e.CreateShl(id_in_quad(e), 2);
  Words words;
  for (unsigned i = 0; i < count; ++i) {
    Value* row = from_lane(e, own_row, e.CreateAdd(quad, e.getInt32(i * kTileLines)));
    Value* word = e.CreateAlignedLoad(e.getInt32Ty(), e.to_pointer(e.CreateAdd(row, offset), ir::Shared),
                                      kWordAlignment);
    words.push_back(e.has(Modifier::Transpose) ? transpose(e, word) : word);
  }
  synchronise(e);
  write_fragment(e, 0, words, count);
}

void lower_wmma_load(Emitter& e) {
  synchronise(e);
  if (e.has(Modifier::MatrixA) || e.has(Modifier::MatrixB)) {
    load_factor(e);
  } else {
    load_sums(e);
  }
  synchronise(e);
}

void lower_wmma_store(Emitter& e) {
  const Words words = read_fragment(e, 1, sum_words(e));
  synchronise(e);
  for_each_sum_word(e, 0, [&](StoredMatrix& matrix, unsigned word, unsigned row, unsigned column) {
    matrix.store(words[word], row, column);
  });
  synchronise(e);
}

}  // namespace anywarp::lower
