#include "Plugin/CompilerError.h"

#include "Support/StringUtils.h"

namespace ili {

std::optional<CompilerError> parseCompilerError(std::string_view Line) {
  constexpr std::string_view ErrorLabel = ": error ";
  llvm::StringRef Rest = Line;
  if (!Rest.consume_front("F90-")) {
    const size_t Offset = Line.find(ErrorLabel);
    if (Offset == std::string_view::npos)
      return std::nullopt;
    Rest = Rest.drop_front(Offset + ErrorLabel.size());
  }
  CompilerError Error;
  Error.IsFatal = Rest.consume_front("F");
  if (!Error.IsFatal && !Rest.consume_front("S"))
    return std::nullopt;
  Rest.consume_front("-");
  const std::optional<unsigned> Code =
      parseNumber<unsigned>(Rest.take_front(4));
  if (!Code)
    return std::nullopt;
  Error.IsInternal = *Code == 0;
  Rest = Rest.substr(4).drop_while(
      [](char Char) { return Char == '-' || Char == ':' || Char == ' '; });
  Rest.consume_front("Internal compiler error.");
  for (Rest = takeLine(Rest); !Rest.empty();)
    Error.Message.append(Error.Message.empty() ? "" : " ")
        .append(takeWord(Rest));
  return Error;
}

} // namespace ili
