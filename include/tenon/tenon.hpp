// tenon.hpp - the builder for C++17: lambdas as handlers, and exceptions as errors.
//
// All of the C API can be used beside it, but for the macros that declare or make an array.
#ifndef TENON_HPP
#define TENON_HPP

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tenon/tenon.h>
#include <type_traits>
#include <utility>
#include <vector>

namespace tenon {

// What a handler throws when the request is at fault, as with tenon_refuse. Any other exception is
// an execution_error, as with tenon_fail.
struct refusal : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// A handler's arguments. Paths are those of builder.h, and one that fails the call throws at once.
class args {
  public:
    explicit args(const tenon_args &raw) : raw_(raw) {}

    // T is std::string, std::string_view, int64_t, double, bool or json_t *.
    template <class T> T get(const std::string &path = "") const {
        return checked(read<T>(path.c_str()));
    }

    template <class T> std::optional<T> find(const std::string &path = "") const {
        return has(path) ? std::optional<T>(get<T>(path)) : std::nullopt;
    }

    bool has(const std::string &path) const {
        return checked(tenon_args_has(&raw_, path.c_str()));
    }

    args at(const std::string &path) const {
        return args(checked(tenon_args_at(&raw_, path.c_str())));
    }

    std::vector<args> items(const std::string &path = "") const {
        std::vector<args> all;
        for (size_t i = 0, count = checked(tenon_args_count(&raw_, path.c_str())); i < count; i++)
            all.emplace_back(tenon_args_item(&raw_, path.c_str(), i));
        return all;
    }

    // Of an item of a map.
    const char *key() const {
        return raw_.key;
    }

    tenon_call *call() const {
        return raw_.call;
    }

  private:
    template <class T> T read(const char *path) const {
        if constexpr (std::is_same_v<T, bool>) {
            return tenon_args_boolean(&raw_, path);
        } else if constexpr (std::is_arithmetic_v<T>) {
            static_assert(std::is_signed_v<T> && sizeof(T) == 8, "write int64_t or double");
            if constexpr (std::is_integral_v<T>)
                return tenon_args_integer(&raw_, path);
            else
                return tenon_args_number(&raw_, path);
        } else if constexpr (std::is_same_v<T, json_t *>) {
            return tenon_args_json(&raw_, path);
        } else {
            tenon_string text = tenon_args_string(&raw_, path);
            return T(text.data, text.size);
        }
    }

    template <class T> T checked(T value) const {
        tenon_result result = tenon_args_check(&raw_);
        if (result.outcome != TENON_OK)
            throw std::invalid_argument(tenon_failure_cause(result));
        return value;
    }

    tenon_args raw_;
};

// A handle, good for as long as its tool is being built. The first four functions add a field or
// a variant, and `of` says what is held: each returns the new one.
class parameter {
  public:
    parameter required(const std::string &key, tenon_kind kind, const std::string &description) {
        return add(TENON_REQUIRED, key, kind, description);
    }

    parameter optional(const std::string &key, tenon_kind kind, const std::string &description) {
        return add(TENON_OPTIONAL, key, kind, description);
    }

    // The default is text, a number, a bool, or a json_t * that this takes.
    template <class T>
    parameter defaulted(const std::string &key, tenon_kind kind, const T &fallback,
                        const std::string &description) {
        parameter added = add(TENON_DEFAULTED, key, kind, description);
        tenon_parameter_default_take(added.raw_, to_json(fallback));
        return added;
    }

    parameter variant(const std::string &key, tenon_kind kind, const std::string &description) {
        return add(TENON_VARIANT, key, kind, description);
    }

    parameter of(tenon_kind kind) {
        return {builder_, tenon_parameter_of(raw_, kind)};
    }

    parameter value(const std::string &text) {
        tenon_parameter_value(raw_, text.c_str());
        return *this;
    }

    parameter range(double min, double max) {
        tenon_parameter_range(raw_, min, max);
        return *this;
    }

    parameter format(const std::string &name) {
        tenon_parameter_format(raw_, name.c_str());
        return *this;
    }

  protected:
    parameter(tenon_builder *builder, tenon_parameter *raw) : builder_(builder), raw_(raw) {}

    tenon_builder *builder_;

  private:
    parameter add(tenon_presence presence, const std::string &key, tenon_kind kind,
                  const std::string &description) {
        return {builder_, tenon_builder_add(builder_, raw_, presence, key.c_str(), kind,
                                            description.c_str())};
    }

    template <class T> static json_t *to_json(const T &value) {
        if constexpr (std::is_same_v<T, bool>)
            return json_boolean(value);
        else if constexpr (std::is_integral_v<T>)
            return json_integer(value);
        else if constexpr (std::is_floating_point_v<T>)
            return json_real(value);
        else if constexpr (std::is_same_v<T, json_t *>)
            return value;
        else
            return json_stringn(std::string_view(value).data(), std::string_view(value).size());
    }

    tenon_parameter *raw_;
};

// A tool that is being built. Move it into a toolset or a setup.
class tool : private parameter {
  public:
    tool(const std::string &name, tenon_effect effect, const std::string &description,
         const tenon_tool *settings = nullptr)
        : parameter(tenon_builder_create(name.c_str(), effect, description.c_str(), settings),
                    nullptr) {}
    tool(tool &&other) noexcept : parameter(other.release(), nullptr) {}
    ~tool() {
        tenon_tool_free(tenon_builder_finish_take(builder_, nullptr));
    }

    using parameter::defaulted;
    using parameter::optional;
    using parameter::required;

    // `function` takes a const args &, and returns text or a tenon_result. Readers overlap, unless
    // their toolset is serial.
    template <class F> void handler(F function) {
        tenon_builder_handler(builder_, invoke<F>, new F(std::move(function)),
                              [](void *data) { delete static_cast<F *>(data); });
    }

    // For the C API, which then owns it.
    tenon_builder *release() noexcept {
        return std::exchange(builder_, nullptr);
    }

  private:
    template <class F>
    static tenon_result invoke(tenon_call *call, void *data, const tenon_args *raw) noexcept {
        try {
            return to_result(call, (*static_cast<F *>(data))(args(*raw)));
        } catch (const refusal &thrown) {
            return tenon_refuse(call, "%s", thrown.what());
        } catch (const std::bad_alloc &) {
            return tenon_no_memory(call);
        } catch (const std::exception &thrown) {
            return tenon_fail(call, "%s", thrown.what());
        } catch (...) {
            return tenon_fail(call, "it threw something that is no std::exception.");
        }
    }

    static tenon_result to_result(tenon_call *, const tenon_result &result) {
        return result;
    }

    static tenon_result to_result(tenon_call *call, std::string_view text) {
        return tenon_text_of(call, tenon_copy(call, {text.data(), text.size()}));
    }
};

class setup;

// It must outlive every server and registry that has it, and not change once one does.
class toolset {
  public:
    // For traits, such as settings.serial = true.
    tenon_toolset settings{};

    toolset(const std::string &name, const std::string &description) {
        settings.name = keep(name);
        settings.doc = keep(description);
    }
    toolset(const toolset &) = delete;
    toolset &operator=(const toolset &) = delete;

    // Throws std::invalid_argument where tenon_builder_finish_take fails.
    void add(tool added) {
        tenon_error error;
        owned_tool made(tenon_builder_finish_take(added.release(), &error), tenon_tool_free);
        if (!made)
            throw std::invalid_argument(error.message);
        owned_.push_back(std::move(made));
        tools_.push_back(owned_.back().get());
    }

    // An option that takes text, for on_open to read: `name` is allow_host for --allow-host.
    void option(tenon_presence presence, const std::string &name, const std::string &placeholder,
                const std::string &description) {
        text_.kind = TENON_KIND_CSTRING;
        text_.size = sizeof(const char *);
        tenon_field field{};
        field.name = keep(name);
        field.doc = keep(description);
        field.placeholder = keep(placeholder);
        field.type = &text_;
        field.presence = presence;
        field.offset = fields_.size() * sizeof(option_value);
        fields_.push_back(field);
    }

    // Runs when the toolset opens. An exception stops the start, with its message.
    void on_open(std::function<void(setup &)> function) {
        on_open_ = std::move(function);
    }

    operator tenon_toolset() {
        tenon_toolset raw = settings;
        raw.tools = tools_.data();
        raw.tool_count = tools_.size();
        if (on_open_) {
            options_.kind = TENON_KIND_STRUCT;
            options_.size = fields_.size() * sizeof(option_value);
            options_.count = fields_.size();
            options_.fields = fields_.data();
            raw.options = &options_;
            raw.adds_tools = true;
            raw.state = this;
            raw.open = open;
        }
        return raw;
    }

  private:
    friend setup;
    using owned_tool = std::unique_ptr<tenon_tool, void (*)(tenon_tool *)>;
    struct option_value {
        const char *text;
        bool is_given;
    };

    static bool open(tenon_setup *raw, void *state, const void *options) noexcept;

    const char *keep(const std::string &text) {
        return texts_.emplace_back(text).c_str();
    }

    std::deque<std::string> texts_;
    std::vector<owned_tool> owned_;
    std::vector<const tenon_tool *> tools_;
    std::vector<tenon_field> fields_;
    tenon_type text_{}, options_{};
    std::function<void(setup &)> on_open_;
};

class setup {
  public:
    // NULL if it was not given.
    const char *option(std::string_view name) const {
        for (size_t i = 0; i < owner_.fields_.size(); i++)
            if (name == owner_.fields_[i].name)
                return values_[i].text;
        throw std::invalid_argument("there is no option " + std::string(name));
    }

    // If the tool cannot be made, the start fails and says why.
    void add(tool added) {
        tenon_setup_add_take(raw_, added.release());
    }

    tenon_setup *raw() const {
        return raw_;
    }

  private:
    friend toolset;
    setup(tenon_setup *given, const toolset &owner, const void *options)
        : raw_(given), owner_(owner), values_(static_cast<const toolset::option_value *>(options)) {
    }

    tenon_setup *raw_;
    const toolset &owner_;
    const toolset::option_value *values_;
};

inline bool toolset::open(tenon_setup *raw, void *state, const void *options) noexcept {
    const toolset &self = *static_cast<toolset *>(state);
    try {
        setup opening(raw, self, options);
        self.on_open_(opening);
        return true;
    } catch (const std::exception &thrown) {
        return tenon_setup_fail(raw, "%s", thrown.what());
    } catch (...) {
        return false;
    }
}

// tenon_main, for a program that needs none of tenon_program's other settings.
inline int serve(const char *name, const char *version, const std::vector<tenon_toolset> &toolsets,
                 int argc, char **argv) {
    tenon_program program{};
    program.name = name;
    program.version = version;
    program.toolsets = {toolsets.data(), toolsets.size()};
    return tenon_main(&program, argc, argv);
}

} // namespace tenon

#endif
