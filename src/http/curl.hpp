#pragma once

#include <curl/curl.h>

#include "jobspec/support/lazy_library.hpp"

namespace http {

// The functions of libcurl that this folder calls.
struct Curl {
  jobspec::LazyLibrary library{"libcurl.so.4", "libcurl4"};

  template <class Function>
  Function* find(const char* name) const {
    return library.find<Function>(name);
  }

  // With a Curl made once, in a static, this runs once and before any other call.
  CURLcode started = find<decltype(curl_global_init)>("curl_global_init")(CURL_GLOBAL_DEFAULT);

  decltype(curl_easy_init)* easy_init = find<decltype(curl_easy_init)>("curl_easy_init");
  decltype(curl_easy_setopt)* setopt = find<decltype(curl_easy_setopt)>("curl_easy_setopt");
  decltype(curl_easy_getinfo)* getinfo = find<decltype(curl_easy_getinfo)>("curl_easy_getinfo");
  decltype(curl_easy_strerror)* strerror = find<decltype(curl_easy_strerror)>("curl_easy_strerror");
  decltype(curl_easy_cleanup)* easy_cleanup =
      find<decltype(curl_easy_cleanup)>("curl_easy_cleanup");
  decltype(curl_multi_init)* multi_init = find<decltype(curl_multi_init)>("curl_multi_init");
  decltype(curl_multi_add_handle)* add =
      find<decltype(curl_multi_add_handle)>("curl_multi_add_handle");
  decltype(curl_multi_remove_handle)* remove =
      find<decltype(curl_multi_remove_handle)>("curl_multi_remove_handle");
  decltype(curl_multi_perform)* perform = find<decltype(curl_multi_perform)>("curl_multi_perform");
  decltype(curl_multi_poll)* poll = find<decltype(curl_multi_poll)>("curl_multi_poll");
  decltype(curl_multi_info_read)* info_read =
      find<decltype(curl_multi_info_read)>("curl_multi_info_read");
  decltype(curl_multi_cleanup)* multi_cleanup =
      find<decltype(curl_multi_cleanup)>("curl_multi_cleanup");
  decltype(curl_slist_append)* append = find<decltype(curl_slist_append)>("curl_slist_append");
  decltype(curl_slist_free_all)* free_list =
      find<decltype(curl_slist_free_all)>("curl_slist_free_all");
};

inline const Curl& curl() {
  static const Curl loaded;
  return loaded;
}

}  // namespace http
