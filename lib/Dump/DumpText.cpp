#include "ili/Dump/Reader.h"

#include "Dump/Cursor.h"

namespace ili {

char *DumpText::reserve(size_t Count) {
  const size_t RequiredSize = Size + Count + Cursor::Padding;
  if (RequiredSize > Capacity) {
    Capacity = std::max(RequiredSize, Capacity + Capacity / 2);
    // A std::vector would zero, and so touch, every page.
    std::unique_ptr<char[]> NewBytes(new char[Capacity]);
    std::copy_n(Bytes.get(), Size, NewBytes.get());
    Bytes = std::move(NewBytes);
  }
  return Bytes.get() + Size;
}

void DumpText::append(std::string_view Contents) {
  std::copy(Contents.begin(), Contents.end(), reserve(Contents.size()));
  grow(Contents.size());
}

void DumpText::truncate(size_t NewSize) {
  Size = NewSize;
  std::memset(reserve(0), '\n', Cursor::Padding);
}

} // namespace ili
