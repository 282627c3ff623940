from acquisition.api import corpus_urls, method_urls, run_urls

urlpatterns = [*corpus_urls.urlpatterns, *run_urls.urlpatterns, *method_urls.urlpatterns]
