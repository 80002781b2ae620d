// The JSON output that the JSON, SARIF and comparison reports share.
#ifndef ILI_LIB_REPORT_JSONSTREAM_H
#define ILI_LIB_REPORT_JSONSTREAM_H

#include "ili/IR/CreationSite.h"

#include <nlohmann/json.hpp>

namespace ili {

using Json = nlohmann::ordered_json;

/// Serializes \p Value as ASCII. Invalid UTF-8 becomes U+FFFD.
inline std::string formatJson(const Json &Value) {
  return Value.dump(-1, ' ', true, Json::error_handler_t::replace);
}

/// Sets \p Object[\p Key] unless \p Value is an empty string or zero.
template <class T>
void setIfPresent(Json &Object, const char *Key, const T &Value) {
  if (Value != T())
    Object[Key] = Value;
}

template <class T, class Serializer>
Json serializeList(const std::vector<T> &Items, Serializer Serialize) {
  Json Array = Json::array();
  for (const T &Item : Items)
    Array.push_back(Serialize(Item));
  return Array;
}

inline Json serializeFrame(const CodeFrame &Frame) {
  return {
      {"function", Frame.Function}, {"file", Frame.File}, {"line", Frame.Line}};
}

/// Writes \p Prefix and then an array, one element a line.
class JsonArrayStream {
public:
  explicit JsonArrayStream(std::string Prefix) : Prefix(std::move(Prefix)) {}

  void add(const Json &Item, std::string &Out) {
    addText(formatJson(Item), Out);
  }
  void addText(const std::string &Item, std::string &Out) {
    Out += IsOpen ? ",\n" : Prefix + "[\n";
    Out += Item;
    IsOpen = true;
  }
  void close(std::string &Out) const { Out += IsOpen ? "\n]" : Prefix + "[]"; }

private:
  std::string Prefix;
  bool IsOpen = false;
};

} // namespace ili

#endif
